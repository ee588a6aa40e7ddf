import { beforeAll, expect, onTestFinished, test } from "vitest";
import { BroadPhase } from "../../game/sim/rockets/broad-phase.ts";
import { RULES_FINGERPRINT } from "../../game/sim/rules.ts";
import { Hash } from "../../runtime/common/hash.ts";
import { MISS, sweepRect } from "../../runtime/world/geometry.ts";
import { Scanner } from "../../runtime/world/scan.ts";
import { WallGrid } from "../../runtime/world/wall-grid.ts";
import { shipped } from "../support/fly.ts";
import { ADVANCED_MODS, CROWD_MODS, MINUTE_MODS, STANDOFF_MODS } from "../support/trial-worker.ts";
import { advancedMatch, crowdedMatch, minuteMatch, standoffMatch } from "../support/trials.ts";

let advanced;
let standoff;
beforeAll(async () => {
  advanced = await advancedMatch(ADVANCED_MODS);
  standoff = await standoffMatch(STANDOFF_MODS);
});

test("a 60-second match has its pinned hash in Node", async () => {
  const { hash, launched, deaths, mods } = await minuteMatch(MINUTE_MODS);
  expect([launched > 60, deaths > 0, mods.flatMap(({ faults }) => faults)]).toEqual([true, true, []]);
  expect(hash).toBe("551379237c25f29e");
  const print = new Hash().text(hash).text(advanced.hash).text(standoff.hash);
  const compiled = await standoffMatch([shipped.evader], 300);
  for (const { ops } of [...mods, ...advanced.mods, ...standoff.mods, ...compiled.mods]) print.number(ops);
  expect(print.toString()).toBe(RULES_FINGERPRINT);
});

test("an advanced match with splits, mines and flares has its pinned hash", () => {
  const { hash, seen, mods } = advanced;
  expect(seen).toEqual(expect.arrayContaining(["split", "isStuck", "bounces", "trigger", "flared", "killed"]));
  expect([hash, mods.flatMap(({ faults }) => faults)]).toEqual(["5ca1f0b10eea0aeb", []]);
});

test("that match is the same when it is restored from a snapshot at every tick", { tags: "long" }, async () => {
  const restored = await advancedMatch(ADVANCED_MODS, 700, 1);
  expect(restored.seen).toEqual(expect.arrayContaining(["split", "isStuck", "bounces", "flared"]));
  expect(restored).toEqual(await advancedMatch(ADVANCED_MODS, 700));
});

test("a standoff match with pilots has its pinned hash", () => {
  const { hash, seen, mods } = standoff;
  expect(seen).toEqual(expect.arrayContaining(["burst", "dashed", "flared", "shot-down", "killed"]));
  expect(mods.flatMap(({ faults }) => faults)).toEqual([]);
  expect(hash).toMatchInlineSnapshot(`"a48beb9a0aef5790"`);
});

test("a standoff match is the same when it is restored from snapshots", { tags: "long" }, async () => {
  expect(await standoffMatch(STANDOFF_MODS, 1000, 7)).toEqual(await standoffMatch(STANDOFF_MODS, 1000));
});

test("a crowded match has its pinned hash", async () => {
  const { hash, ends, flying } = await crowdedMatch(CROWD_MODS);
  expect([flying > 300, Object.keys(ends).sort()]).toEqual([true, ["detonated", "hit", "shot-down", "wall"]]);
  expect(hash).toBe("e413091c0af9f6d9");
});

/** Not `vi.spyOn`, which would keep the arguments of millions of calls. */
function replaceMethods(type, methods) {
  const originals = Object.fromEntries(Object.keys(methods).map((name) => [name, type.prototype[name]]));
  Object.assign(type.prototype, methods);
  onTestFinished(() => void Object.assign(type.prototype, originals));
}

test("trying every wall and every pair of bodies gives that match the same hash", { tags: "long" }, async () => {
  const indexed = await crowdedMatch(CROWD_MODS);
  const used = new Set();
  replaceMethods(WallGrid, {
    sweep(x, y, dx, dy, radius) {
      used.add("walls");
      const fractions = this.walls.map((wall) => sweepRect(x, y, dx, dy, wall, radius));
      const first = Math.min(...fractions);
      this.hitIndex = first === MISS ? -1 : fractions.indexOf(first);
      return first;
    },
  });
  replaceMethods(BroadPhase, {
    mayTouchPlayer: () => used.add("players"),
    enemiesNear() {
      return used.add("rockets") && this.rockets;
    },
  });
  replaceMethods(Scanner, {
    addBoxes(boxes, ...rest) {
      used.add("scans");
      for (const { bodies } of boxes) this.addBodies(bodies, ...rest);
    },
  });
  const { hash, ends } = await crowdedMatch(CROWD_MODS);
  expect([hash, ends, used.size]).toEqual([indexed.hash, indexed.ends, 4]);
});
