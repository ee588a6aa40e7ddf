import fc from "fast-check";
import { expect, test } from "vitest";
import { setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { Match } from "../../../game/sim/match.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { checksumOf, restoreMatch, saveMatch } from "../../../game/sim/snapshot.ts";
import { Random } from "../../../runtime/common/hash.ts";
import { arena, enemy, engine, guidance, modOf, shipped } from "../../support/fly.ts";

const hoarder = (gain) =>
  modOf(
    guidance(
      `airframe: ({ speed }) => ({ speed, salvo: 3, fuse: 30, lifetime: 1.5 }), params: { speed: { default: 500 } }, thinkEvery: 0.07,
      state: () => ({ path: [], phase: 0 }), shared: () => ({ ended: 0 }),
      launch({ state }) { state.phase = Math.random(); },
      reloaded({ state, elapsed }) { state.phase += elapsed; },
      think({ rocket, world, state, draw }) {
        const loop = { big: new Float64Array(4000), walls: world.walls }; loop.self = loop;
        state.path.push(rocket.position); draw.path(state.path); console.log(++calls);
        if (calls % 50 === 0) throw new Error("now and then");
      },
      tick({ rocket, state, shared }) { rocket.steerTo(rocket.aim.add(vec(${gain} * state.phase, shared.ended + calls % 7))); },
      end({ shared, outcome, rocket }) { shared.ended += outcome.victim?.health ?? rocket.position.x % 3; }`,
      "let calls = 0;",
    ),
    "hoarder",
  );
/** A mod that exceeds its op budget, so that its hooks are deferred, `end` among them. */
const glutton = modOf(
  guidance(`airframe: { salvo: 4, lifetime: 0.6, onWall: "stick" }, shared: () => ({ sum: 0 }), state: () => ({ seen: [] }),
    think({ rocket, state }) { state.seen.push(rocket.nearest()?.position); if (rocket.trigger) rocket.split(2); },
    launch({ rocket, state }) { rocket.release(state.seen.at(-1) ?? vec(1, 1)); },
    tick({ rocket, shared }) { for (let i = 0; i < 1500; i++) shared.sum++; rocket.turn(shared.sum % 2000); },
    end({ shared }) { for (let i = 0; i < 1500; i++) shared.sum += 3; }`),
  "glutton",
);
const spinner = modOf(
  guidance("thinkEvery: 0.3, think({ rocket }) { rocket.turn(500); while (rocket.age > 0.1); }"),
  "spinner",
);
const crasher = modOf(guidance("tick({ rocket }) { if (rocket.age > 0.2) Array(1e9).indexOf(1); }"), "crasher");
const broken = modOf("export default {", "hoarder");
const MODS = [shipped.quake3, shipped.swarm, shipped.pathfinder, hoarder(100), glutton, spinner, crasher];
const RELOADS = [hoarder(300), hoarder(-200), broken, spinner, crasher];

function eventsAt(tick, random) {
  const pick = (list) => list[Math.floor(random.next() * list.length)];
  const anyId = () => pick(MODS).source.id;
  const [moveX, moveY, aimX, aimY] = [1, 1, 1900, 1200].map((most) => random.between(-most, most));
  const name = pick(["Ann", "Bo"]);
  const control = pick([{ type: "input" }, { type: "vacant" }, { type: "bot", skill: "hard", mods: ["hoarder"] }]);
  const chances = [
    [
      0.1,
      {
        type: "input",
        seat: 0,
        input: {
          moveX,
          moveY,
          aimX,
          aimY,
          fire: true,
          dash: aimX > 0,
          gun: aimY > 0,
          trigger: moveX > 0,
          flare: moveY > 0,
          mod: anyId(),
        },
      },
    ],
    [0.06, { type: "shot", seat: 0, mod: anyId(), heading: aimX, params: pick([undefined, { speed: 800 }]) }],
    [0.015, { type: "load", mod: pick(RELOADS) }],
    [0.002, { type: "unload", id: "hoarder" }],
    [0.01, { type: "params", id: "hoarder", values: { speed: Math.abs(aimY) } }],
    [0.005, { type: "drawing", enabled: aimX > 0 }],
    [0.01, { type: "seat", seat: 3, setup: { name, team: name, control } }],
  ];
  const events = chances.filter(([chance]) => random.next() < chance).map(([, event]) => event);
  return tick === 0 ? MODS.map((mod) => ({ type: "load", mod })) : events;
}

/** Everything but the sandboxes' memory, where stale bytes on the C stack can differ harmlessly. */
const comparable = (match) =>
  JSON.stringify([saveMatch(match), match.mods.mods()], (_key, value) => {
    if (value instanceof Uint8Array) return value.length;
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return value.modules ? value.hash : Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });

test("a match that is restored over and over stays the same as one that never is", { tags: "long" }, () => {
  const met = new Set();
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 25, max: 60 }), (seed, period) => {
      const lineup = { mode: "deathmatch", skill: "hard", bots: 3, fragLimit: 0, minutes: 0 };
      const rules = {
        ...(period % 4 < 2 ? RULESETS.classic : RULESETS.advanced),
        opsPerTick: 30_000,
        opsPerCall: 200_000,
      };
      const setup = {
        ...setupFor(lineup, period % 2 ? MAPS.warren : MAPS.flats, ["quake3", "swarm", "pathfinder"], seed),
        rules,
      };
      const logs = [[], []];
      const original = new Match(engine, setup, (line) => logs[0].push(line));
      let copy = new Match(engine, setup, (line) => logs[1].push(line));
      const random = new Random(seed, "events");
      while (original.tick < 700) {
        if (original.tick % period === 0) {
          const saved = structuredClone(saveMatch(copy));
          copy.close();
          copy = restoreMatch(engine, saved, (line) => logs[1].push(line));
          if (saved.awaitingEnd.length > 0) met.add("a waiting end");
          if (saved.seats.some(({ follows }) => follows.length > 0)) met.add("a chase");
          if (saved.flares.length > 0) met.add("a flare");
          for (const [, { plain, instance, loadFaults, queues }] of saved.runtime.mods) {
            if (queues.flatMap(({ tasks }) => tasks).some(({ isStateInherited }) => isStateInherited))
              met.add("a waiting fragment");
            if (plain.quarantine) met.add(instance.sandbox.death ? "a dead sandbox" : "a quarantine");
            if (loadFaults.length > 0) met.add("a broken save");
            if (queues.some(({ resume }) => resume)) met.add("throttling");
          }
        }
        const events = eventsAt(original.tick, random);
        for (const match of [original, copy]) match.step(events);
        if (checksumOf(copy) !== checksumOf(original)) throw new Error(`They part at tick ${copy.tick}`);
      }
      expect(JSON.parse(comparable(copy))).toEqual(JSON.parse(comparable(original)));
      expect(logs[1]).toEqual(logs[0]);
      for (const match of [original, copy]) match.close();
    }),
    { seed: 9, numRuns: 4, endOnFailure: true },
  );
  expect([...met].sort()).toEqual([
    "a broken save",
    "a chase",
    "a dead sandbox",
    "a flare",
    "a quarantine",
    "a waiting end",
    "a waiting fragment",
    "throttling",
  ]);
});

test("scripted targets go on from where they were", () => {
  const { match, fire, step } = arena({
    others: [
      enemy("walker", 0, 300, {
        behaviour: {
          type: "waypoints",
          points: [
            [50, 300],
            [50, 900],
          ],
          speed: 300,
        },
      }),
      enemy("breaker", 700, 0, { velocity: [-100, 1], behaviour: { type: "break", range: 900, accel: 900 } }),
    ],
  });
  fire();
  step(30);
  const copy = restoreMatch(engine, saveMatch(match));
  for (let tick = 0; tick < 50; tick++) for (const each of [match, copy]) each.step();
  expect(copy.hash).toBe(match.hash);
});

test("the checksum tells a difference in ops alone", () => {
  const [lean, busy] = ["", "Math.sqrt(2)"].map((work) => {
    const { match, load, fire, step } = arena();
    load(guidance(`tick() { ${work} }`));
    fire();
    step(2);
    return match;
  });
  expect([busy.hash === lean.hash, checksumOf(busy) === checksumOf(lean)]).toEqual([true, false]);
});
