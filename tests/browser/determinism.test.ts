import { beforeAll, expect, test } from "vitest";
import { RULES_FINGERPRINT } from "../../game/sim/rules.ts";
import { Hash } from "../../runtime/world/hash.ts";
import { describeInBrowser } from "../support/browser.ts";
import { guidance, modOf, readCase, shipped } from "../support/fly.ts";
import { RUNAWAYS, startTrialWorker } from "../support/trial-worker.ts";
import { besideQuake3, crowdedMatch, minuteMatch } from "../support/trials.ts";

const wanderer =
  guidance(`airframe: { salvo: 3, fuse: 40, speed: 500 }, state: () => ({ phase: 0 }), launch({ state }) { state.phase = Math.random() * 6; },
  tick({ rocket, state }) { rocket.accelerate(Vec.fromHeading(state.phase + Math.sin(rocket.age * 3) ** 3).scale(1500)); }`);
const MODS = [
  shipped.quake3,
  shipped.ut2004,
  modOf(readCase("example-mod.ts"), "example"),
  modOf(wanderer, "wanderer"),
];

const CROWD = ["interceptor", "lead", "pronav", "quake3", "swarm", "ut2004"].map((id) => shipped[id]);

test("a 60-second match has its pinned hash in Node", async () => {
  const { hash, launched, deaths, mods } = await minuteMatch(MODS);
  expect([launched > 60, deaths > 0, mods.flatMap(({ faults }) => faults)]).toEqual([true, true, []]);
  expect(hash).toBe("551379237c25f29e");
  expect(mods.reduce((print, { ops }) => print.number(ops), new Hash().text(hash)).toString()).toBe(RULES_FINGERPRINT);
});

test("a crowded match has the hash that trying every wall and every pair of rockets gives", async () => {
  const { hash, ends, flying } = await crowdedMatch(CROWD);
  expect([flying > 300, Object.keys(ends).sort()]).toEqual([true, ["detonated", "hit", "shot-down", "wall"]]);
  expect(hash).toBe("e413091c0af9f6d9");
});

describeInBrowser("in a browser's worker", (rig) => {
  let inWorker;
  beforeAll(async () => {
    inWorker = await startTrialWorker(rig.browser);
  });

  test("the same match has the same hash and the same ops", async () => {
    expect(await inWorker("minuteMatch", MODS)).toEqual(await minuteMatch(MODS));
  });

  const deep = [
    'eval("(".repeat(5000))',
    'new RegExp("(?:".repeat(5000))',
    'eval("{".repeat(5000))',
    "Vec.zero.add({ get x() { return Vec.zero.add(this).x; } })",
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
