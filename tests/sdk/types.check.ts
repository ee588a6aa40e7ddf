// Compiled by types.test.ts and never run. A line that the compiler wrongly accepts fails that test.
import { type Contact, defineGuidance, type HookContext, type Vec, vec } from "rocketthink/sdk";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
const is =
  <Expected>() =>
  <Actual>(_value: Actual, ..._mismatch: Same<Actual, Expected> extends true ? [] : [never]) => {};

function helper({ state }: HookContext<{ count: number }>) {
  state.count++;
}

defineGuidance({
  airframe: ({ gain }) => ({ speed: gain * 100, color: "#ff8800" }),
  thinkEvery: ({ gain }) => gain,
  tick(context) {
    const { rocket, world, state, shared, params, elapsed } = context;
    is<number>()(params.gain);
    is<boolean>()(params.weave);
    is<boolean>()(params.loud);
    is<"lead" | "chase">()(params.mode);
    is<number | null>()(state.target);
    is<Set<number>>()(shared.claimed);
    is<number>()(elapsed);
    is<Contact | undefined>()(world.find(state.target));
    is<number[]>()(rocket.scan({ kind: "rocket" }).map(({ owner }) => owner));
    is<Vec>()(rocket.position.add({ x: 1, y: 2 }));
    helper(context);
    console.log(state);
    // @ts-expect-error a misspelt state field
    state.taget = 1;
    // @ts-expect-error a state field of the wrong type
    state.count = "one";
    // @ts-expect-error a misspelt shared field
    shared.clamed.add(1);
    // @ts-expect-error a misspelt param
    rocket.turn(params.gian);
    // @ts-expect-error params are read-only
    params.gain = 2;
    // @ts-expect-error vectors are immutable
    vec(1, 2).x = 3;
    // @ts-expect-error a misspelt scan option
    rocket.scan({ halfangle: 1 });
    // @ts-expect-error only `end` has an outcome
    context.outcome;
    // @ts-expect-error there is no DOM
    document.title;
    return rocket.coast();
  },
  end({ outcome }) {
    is<Contact | null>()(outcome.victim);
  },
  params: {
    gain: { default: 3, min: 1, max: 6 },
    weave: false,
    loud: { default: true, help: "" },
    mode: { default: "lead", choices: ["lead", "chase"] },
  },
  presets: { soft: { gain: 1, mode: "chase", weave: true } },
  state: () => ({ target: null as number | null, count: 0 }),
  shared: () => ({ claimed: new Set<number>() }),
});

defineGuidance({});

defineGuidance({
  tick({ state, params }) {
    // @ts-expect-error no state was declared
    state.anything;
    // @ts-expect-error no params were declared
    params.anything;
  },
});

const gain = { default: 1 };
// @ts-expect-error a misspelt param in a preset
defineGuidance({ params: { gain }, presets: { soft: { gian: 0 } } });
// @ts-expect-error a preset's value of the wrong type
defineGuidance({ params: { gain }, presets: { soft: { gain: true } } });
// @ts-expect-error a misspelt key in a param
defineGuidance({ params: { gain: { default: 1, mni: 0 } } });
// @ts-expect-error a default that is not one of the choices
defineGuidance({ params: { mode: { default: "c", choices: ["a", "b"] } } });
// @ts-expect-error a misspelt hook
defineGuidance({ tik() {} });
// @ts-expect-error a misspelt airframe field
defineGuidance({ airframe: { sped: 1 } });
// @ts-expect-error an async hook
defineGuidance({ async tick() {} });
// @ts-expect-error a generator hook
defineGuidance({ *think() {} });
// @ts-expect-error a hook that returns a value
defineGuidance({ tick: ({ rocket }) => rocket.forward });
