// One test for each rule under "What a reload keeps" in docs/sdk.md.
import { describe, expect, test } from "vitest";
import { arena, enemy, guidance } from "../../support/fly.ts";

/** Runs `change` under one version, reloads, and returns what `show` logs under the next. */
function across({
  initial = "{}",
  next = initial,
  change = "",
  show = "state",
  top = "",
  nextTop = top,
  files = {},
  name = "state",
}) {
  const { load, fire, step, said, report } = arena();
  load({
    ...files,
    "main.ts": guidance(`${name}: () => (${initial}), launch({ state, shared, rocket }) { ${change}; }`, top),
  });
  fire();
  step();
  load({
    ...files,
    "main.ts": guidance(`${name}: () => (${next}), reloaded({ state, shared }) { console.log(${show}); }`, nextTop),
  });
  step();
  expect(report().faults).toEqual([]);
  return said;
}

describe.each(["state", "shared"])("%s is laid over the new initial value", (name) => {
  const shown = (options) =>
    across({ name, show: name, ...options, change: options.change.replaceAll("it.", `${name}.`) });

  test("a field is kept, a new one takes its initial value, and one that is gone is dropped", () => {
    expect(
      shown({
        initial: "{ kept: 0, gone: 0 }",
        next: "{ kept: 0, fresh: 7 }",
        change: "it.kept = it.gone = it.fresh = 5",
      }),
    ).toEqual(["{ kept: 5, fresh: 7 }"]);
  });

  test("a field whose initial value was edited takes the new one, however deep the edit", () => {
    const change = "it.a = it.b.c[0] = it.d[0] = it.e = 5";
    const initial = "{ a: 0, b: { c: [1] }, d: new Uint8Array([1]), e: 0 }";
    expect(shown({ initial, next: "{ a: 1, b: { c: [2] }, d: new Uint8Array([2]), e: 0 }", change })).toEqual([
      "{ a: 1, b: { c: [2] }, d: Uint8Array [2], e: 5 }",
    ]);
  });

  test("a field whose type changed takes the initial value, null and undefined aside", () => {
    const change = 'it.a = "text"; it.b = {}; it.c = 4; it.d = null; it.e = [1]; it.f = vec(1, 2)';
    expect(shown({ initial: "{ a: 0, b: [], c: null, d: 1, e: undefined, f: { x: 0, y: 0 } }", change })).toEqual([
      "{ a: 0, b: [], c: 4, d: null, e: [1], f: vec(1, 2) }",
    ]);
  });

  test("a field that neither version declares is kept", () =>
    expect(shown({ change: "it.optional = 3" })).toEqual(["{ optional: 3 }"]));

  test("a random initial value does not count as edited", () => {
    expect(shown({ initial: "{ phase: Math.random() }", change: "it.phase = 5" })).toEqual(["{ phase: 5 }"]);
  });
});

describe("what state migration keeps", () => {
  test.each([
    [
      '{ a: [1, "two\\0\\ud800", true, null], b: { c: 0.1 + 0.2 } }',
      '{ a: [1, "two\\u0000\\ud800", true, null], b: { c: 0.30000000000000004 } }',
    ],
    ["[vec(1, 2), 0 / 0, undefined, -1 / 0, 5n]", "[vec(1, 2), NaN, undefined, -Infinity, 5n]"],
    ["new Map([[vec(1, 2), new Set([1, [2]])]])", "Map { vec(1, 2) => Set { 1, [2] } }"],
    [
      "[new Float64Array([1.5, -2]), new Int8Array([1, 2, 3]).subarray(1)]",
      "[Float64Array [1.5, -2], Int8Array [2, 3]]",
    ],
    ["JSON.parse('{\"__proto__\": 1}')", "{ __proto__: 1 }"],
  ])("%s", (value, expected) => expect(across({ change: `state.v = ${value}`, show: "state.v" })).toEqual([expected]));

  test("cycles, and objects shared between state and shared", () => {
    const change =
      "const a = { state }; a.self = a; state.a = shared.a = a; shared.views = [new Uint8Array(4)]; shared.views[1] = new Uint32Array(shared.views[0].buffer)";
    const show =
      "state.a.self === state.a, state.a === shared.a, shared.a.state === state, shared.views[0].buffer === shared.views[1].buffer";
    expect(across({ change, show })).toEqual(["true true true true"]);
  });

  test("a vector's identity, so that a Map still finds it, and Vec.zero's", () => {
    const change = "state.v = vec(1, 2); state.map = new Map([[state.v, 7]]); state.zero = Vec.zero";
    expect(across({ change, show: "state.map.get(state.v), state.v.length(), state.zero === Vec.zero" })).toEqual([
      `7 ${Math.sqrt(5)} true`,
    ]);
  });

  test("an instance of an exported subclass of Vec", () => {
    const top = "export class Mark extends Vec { twice() { return 2 * this.length(); } }";
    const change = "state.m = new Mark(3, 4)";
    expect(across({ top, change, show: "state.m instanceof Mark, state.m.twice(), Object.isFrozen(state.m)" })).toEqual(
      ["true 10 true"],
    );
  });

  test("whatever was frozen or sealed", () => {
    const change = "state.all = [Object.freeze({ a: 1 }), Object.freeze([1]), Object.seal({ a: 1 }), { a: 1 }]";
    const show = "state.all.map((it) => Object.isFrozen(it) + '/' + Object.isSealed(it)).join()";
    expect(across({ change, show })).toEqual(["true/true,true/true,false/true,false/false"]);
  });

  test("a kept contact, which stays read-only", () => {
    const { load, fire, step, said } = arena({ others: [enemy("t", 500, 0)] });
    const hook = (name) =>
      `${name}({ state, rocket }) { state.kept ??= rocket.scan()[0]; console.log(Object.isFrozen(state.kept), state.kept.position.x); }`;
    load(guidance(hook("launch")));
    fire();
    step();
    load(guidance(hook("reloaded")));
    step();
    expect(said).toEqual(["true 500", "true 500"]);
  });

  test("a list far deeper than the stack, and a buffer of 4 MB", () => {
    const change =
      "for (let i = 0; i < 1000; i++) state.list = { next: state.list }; shared.grid = new Float64Array(500_000); shared.grid[499_999] = 8";
    const show =
      "(() => { let n = 0; for (let link = state.list; link; link = link.next) n++; return n; })(), shared.grid[499_999]";
    expect(across({ change, show })).toEqual(["1000 8"]);
  });

  const filter = (factor, keyword = "") =>
    `${keyword} class Filter { sum = 0; read() { return this.sum * ${factor}; } }`;

  test("an instance of an exported class, with the new methods", () => {
    const change = "state.all = [new Filter()]; state.all[0].sum = 3";
    expect(
      across({ top: filter(1, "export"), nextTop: filter(10, "export"), change, show: "state.all[0].read()" }),
    ).toEqual(["30"]);
    expect(
      across({
        files: { "f.ts": filter(2, "export") },
        top: 'import { Filter } from "./f"; Filter;',
        change,
        show: "state.all[0].read()",
      }),
    ).toEqual(["6"]);
  });

  test("an instance of the initial value's class, with the new methods", () => {
    const options = { top: filter(1), nextTop: filter(10), initial: "{ deep: { f: new Filter() } }" };
    expect(across({ ...options, change: "state.deep.f.sum = 3", show: "state.deep.f.read()" })).toEqual(["30"]);
  });

  test.each([
    ["() => 1", "a function"],
    ["(function* () {})()", "a Generator"],
    ["[{ deep: new WeakMap() }]", "a WeakMap"],
    ["new Filter()", "a Filter"],
    ["rocket", "live view"],
  ])("a field that holds %s is reset, with a warning that names it", (value, reason) => {
    const said = across({
      top: filter(1),
      initial: "{ odd: null, n: 0 }",
      change: `state.odd = ${value}; state.n = 1`,
    });
    expect(said).toEqual([
      expect.stringMatching(new RegExp(`^state\\.odd is reset.*${reason}`)),
      "{ odd: null, n: 1 }",
    ]);
  });

  test("#private fields and module variables start afresh", () => {
    const top =
      "let count = 0; class Pid { #sum; open = 0; constructor(start) { this.#sum = start; } add() { this.#sum++; this.open++; } get sum() { return this.#sum; } }";
    const said = across({
      top,
      initial: "{ pid: new Pid(100) }",
      change: "state.pid.add(); count++",
      show: "state.pid.sum, state.pid.open, count",
    });
    expect(said).toEqual([expect.stringMatching(/^state\.pid.*#private/), "100 1 0"]);
  });

  test("rockets beyond the allowance start afresh, with a warning", () => {
    const { load, fire, step, said } = arena({ rules: { opsPerTick: 1e9 } });
    const mod = guidance(
      'launch({ state }) { state.path = Array.from({ length: 2000 }, (_, i) => vec(i / 7, i)); console.log("launch"); }, reloaded() { console.log("reloaded"); }',
    );
    load(mod);
    for (let shot = 0; shot < 20; shot++) fire();
    step();
    said.length = 0;
    load(mod);
    step();
    const afresh = said.filter((line) => line === "launch").length;
    expect(afresh).toBeGreaterThan(0);
    expect(afresh).toBeLessThan(20);
    expect(said).toEqual([
      expect.stringContaining(`${afresh} of 20 rockets start afresh`),
      ...Array(20 - afresh).fill("reloaded"),
      ...Array(afresh).fill("launch"),
    ]);
  });

  test("state that never finishes being read costs only itself", () => {
    expect(across({ change: "shared.trap = new Proxy({}, { ownKeys() { for (;;); } }); state.n = 1" })).toEqual([
      expect.stringContaining("shared is too big"),
      "{ n: 1 }",
    ]);
  });
});

describe("the swap", () => {
  test("launch does not run again, reloaded runs once a rocket, and commands and locks stand", () => {
    const { match, load, fire, step, said } = arena({ others: [enemy("t", 9000, 0)] });
    load(guidance("launch({ rocket }) { rocket.turn(300); rocket.lock(rocket.scan()[0]); }"));
    fire();
    fire();
    step(3);
    load(guidance('launch() { console.log("launch"); }, reloaded({ rocket }) { console.log("reloaded", rocket.id); }'));
    step(3);
    expect(said).toEqual(["reloaded 3", "reloaded 4"]);
    expect(match.rockets[0]).toMatchObject({ lock: 2, command: { kind: "turn", x: 300 } });
  });

  test("airframe edits affect new shots only", () => {
    const { match, load, fire, step } = arena();
    for (const speed of [400, 800]) {
      load(guidance(`airframe: { speed: ${speed} }`));
      fire();
      step();
    }
    expect(match.rockets.map(({ speed }) => speed)).toEqual([400, 800]);
  });

  test("tuned params stay and apply in flight; the rest follow the new defaults", () => {
    const { match, load, fire, step, said } = arena();
    const version = (value, max = 99) =>
      guidance(
        `params: { a: { default: ${value}, max: ${max} }, b: { default: ${value} } }, tick({ params }) { console.log(params.a, params.b); }`,
      );
    load(version(1));
    fire();
    step();
    match.apply({ type: "params", id: "test", values: { a: 50 } });
    step();
    load(version(2));
    step();
    load(version(3, 10));
    step();
    expect(said).toEqual(["1 1", "50 1", "50 2", "3 3"]);
  });

  test("Math.random goes on from where it was", () => {
    const draws = (reloads) => {
      const { load, fire, step, said } = arena();
      const mod = guidance("tick() { console.log(Math.random()); }");
      load(mod);
      fire();
      step();
      if (reloads) load(mod);
      step();
      return said;
    };
    expect(draws(true)).toEqual(draws(false));
  });

  test.each(["syntax (", "", "throw new Error('no'); export default {};", "for (;;); export default {};"])(
    "a save of %j leaves the last good version flying",
    (broken) => {
      const { load, fire, step, said, report } = arena();
      const counter = guidance("state: () => ({ n: 0 }), tick({ state }) { console.log(++state.n); }");
      load(counter);
      fire();
      step();
      load(broken);
      step();
      expect(report()).toMatchObject({ status: "running", faults: [{ kind: "load", file: "test.ts" }] });
      load(counter);
      step();
      expect([said, report().faults]).toEqual([["1", "2", "3"], []]);
    },
  );

  test("a mod that is removed lets its rockets fly straight, and takes them up again when it is back", () => {
    const { match, load, fire, step, report } = arena();
    const mod = guidance("launch({ rocket }) { rocket.turn(300); }");
    load(mod);
    fire();
    step();
    match.apply({ type: "unload", id: "test" });
    step();
    expect([report(), match.rockets[0].command.kind]).toEqual([undefined, "coast"]);
    load(mod);
    step();
    expect(match.rockets[0].command.kind).toBe("turn");
  });

  test("inspecting a rocket changes nothing, even when getters run", () => {
    const run = (looks) => {
      const { match, load, fire, step, report } = arena();
      load(
        guidance(
          "state: () => ({ n: 0, get nosy() { return this.n += 100 * Math.random(); } }), tick({ rocket, state }) { rocket.turn(++state.n + Math.random()); }",
        ),
      );
      fire();
      step(5);
      const seen = looks && match.mods.inspect(match.rockets[0]);
      step(5);
      return { seen, same: [match.hash, report().usage.ops] };
    };
    expect(run(true).same).toEqual(run(false).same);
    expect(run(true).seen.state[0]).toEqual(["n", "5"]);
  });
});
