import { beforeAll, expect, test } from "vitest";
import { RULES_FINGERPRINT } from "../../game/sim/rules.ts";
import { describeInBrowser } from "../support/browser.ts";
import { guidance, modOf, readCase, shipped } from "../support/fly.ts";
import { RUNAWAYS, startTrialWorker } from "../support/trial-worker.ts";
import { besideQuake3, minuteMatch } from "../support/trials.ts";

const wanderer =
  guidance(`airframe: { salvo: 3, fuse: 40, speed: 500 }, state: () => ({ phase: 0 }), launch({ state }) { state.phase = Math.random() * 6; },
  tick({ rocket, state }) { rocket.accelerate(Vec.fromHeading(state.phase + Math.sin(rocket.age * 3) ** 3).scale(1500)); }`);
const MODS = [
  shipped.quake3,
  shipped.ut2004,
  modOf(readCase("example-mod.ts"), "example"),
  modOf(wanderer, "wanderer"),
];

test("a 60-second match has its pinned hash in Node", async () => {
  const { hash, launched, deaths, mods } = await minuteMatch(MODS);
  expect([launched > 60, deaths > 0, mods.flatMap(({ faults }) => faults)]).toEqual([true, true, []]);
  expect(hash).toBe(RULES_FINGERPRINT);
});

describeInBrowser("in a browser's worker", (rig) => {
  let inWorker;
  beforeAll(async () => {
    inWorker = await startTrialWorker(rig.browser);
  });

  test("the same match has the same hash and the same ops", async () => {
    expect(await inWorker("minuteMatch", MODS)).toEqual({ ...(await minuteMatch(MODS)), hash: RULES_FINGERPRINT });
  });

  const deep = [
    'eval("(".repeat(5000))',
    'new RegExp("(?:".repeat(5000))',
    'eval("{".repeat(5000))',
    "let a = []; for (let i = 0; i < 3000; i++) a = [a]; JSON.stringify(a)",
  ];
  const nested = deep.map((body) => ({ file: body, mod: modOf(guidance(`think() { ${body}; }, thinkEvery: 1`)) }));

  test.each([...RUNAWAYS, ...nested])(
    "$file has the same ops and faults, at the same ticks, as in Node",
    async ({ mod }) => {
      const { result } = await inWorker("besideQuake3", shipped.quake3, mod);
      expect(result).toEqual((await besideQuake3(shipped.quake3, mod)).result);
    },
  );
});
