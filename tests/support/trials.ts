// Matches that are run in Node and in a browser's worker, from this one file, to compare the two.
import { setupFor } from "../../game/sim/game-modes.ts";
import { MAPS, mapNamesFor } from "../../game/sim/map.ts";
import { Match } from "../../game/sim/match.ts";
import { DEFAULT_RULES, RULESETS } from "../../game/sim/rules.ts";
import { restoreMatch, saveMatch } from "../../game/sim/snapshot.ts";
import { Random } from "../../runtime/common/hash.ts";
import { loadEngine } from "../../runtime/sandbox/engine.ts";
import { skirmish } from "./matches.ts";

const verdicts = (match) =>
  match.mods
    .mods()
    .map(({ id, status, faults, usage }) => ({ id, status, faults, ops: usage.ops, hooks: usage.hooks }));

/** A minute of bots and a button-masher, with reloads and tuning on the way. */
export async function minuteMatch(mods) {
  const match = new Match(await loadEngine(), skirmish(7));
  const random = new Random(7, "player");
  const pick = () => mods[Math.floor(random.next() * mods.length)];
  let launched = 0;
  for (const mod of mods) match.apply({ type: "load", mod });
  while (match.tick < 6000) {
    if (match.tick % 40 === 0) {
      const [moveX, moveY, aimX, aimY] = [
        random.between(-1, 1),
        random.between(-1, 1),
        random.between(0, 1920),
        random.between(0, 1200),
      ];
      match.apply({ type: "input", seat: 0, input: { moveX, moveY, aimX, aimY, fire: true, mod: pick().source.id } });
    }
    if (match.tick % 500 === 250) match.apply({ type: "load", mod: pick() });
    if (match.tick === 3000) match.apply({ type: "params", id: "quake3", values: { blend: 0.4 } });
    match.step();
    launched += match.events.filter(({ type }) => type === "launched").length;
  }
  const result = {
    hash: match.hash,
    launched,
    deaths: match.seats.reduce((sum, { deaths }) => sum + deaths, 0),
    mods: verdicts(match),
  };
  match.close();
  return result;
}

/** Hard bots under the advanced rules, one for each mod. */
export function advancedMatch(mods, ticks = 3000, snapshotEvery = 0) {
  const options = { mode: "spectate", ruleset: "advanced", skill: "hard", bots: mods.length };
  const ids = mods.map(({ source }) => source.id);
  return playWithReloads(setupFor(options, MAPS.courtyard, ids, 16), mods, ticks, snapshotEvery);
}

/** Two teams under the standoff rules, from a 53-bit seed. Each mod's pilot has a seat on both. */
export function standoffMatch(mods, ticks = 2000, snapshotEvery = 0) {
  const seats = mods.flatMap(({ source: { id } }) =>
    ["west", "east"].map((team) => ({ name: `${team} ${id}`, team, control: { type: "pilot", mod: id } })),
  );
  const setup = { ...MAPS[mapNamesFor("standoff")[0]], seed: 2 ** 53 - 29, rules: RULESETS.standoff, seats };
  return playWithReloads(setup, mods, ticks, snapshotEvery);
}

/** The match is restored from a snapshot every so often. */
async function playWithReloads(setup, mods, ticks, snapshotEvery) {
  const engine = await loadEngine();
  let match = new Match(engine, setup);
  for (const mod of mods) match.apply({ type: "load", mod });
  const seen = new Set();
  while (match.tick < ticks) {
    if (match.tick % 170 === 83) match.apply({ type: "load", mod: mods[match.tick % mods.length] });
    match.step();
    for (const { type, outcome } of match.events) seen.add(outcome?.reason ?? type);
    for (const flag of ["isStuck", "bounces", "trigger"])
      if (match.rockets.some((rocket) => rocket[flag])) seen.add(flag);
    if (match.tick % snapshotEvery !== 0) continue;
    const saved = structuredClone(saveMatch(match));
    match.close();
    match = restoreMatch(engine, saved);
  }
  const result = { hash: match.hash, seen: [...seen].sort(), mods: verdicts(match) };
  match.close();
  return result;
}

/** Hundreds of rockets of every mod among 200 walls, with fuses and blasts: all that the searches are for. */
export async function crowdedMatch(mods) {
  const random = new Random(3, "crowd");
  const walls = Array.from({ length: 200 }, () => ({
    x: random.between(-2000, 2000),
    y: random.between(-2000, 2000),
    width: 14,
    height: 9,
  }));
  const seats = Array.from({ length: 30 }, (_, seat) => ({
    name: String(seat),
    team: String(seat % 3),
    health: 1e6,
    position: { x: random.between(-2000, 2000), y: random.between(-2000, 2000) },
    velocity: { x: 150, y: 0 },
    control: { type: "circle", radius: 200 },
  }));
  const rules = { ...DEFAULT_RULES, opsPerTick: 1e9 };
  const match = new Match(await loadEngine(), { seed: 3, rules, walls, bounds: null, spawns: [], seats });
  for (const mod of mods) match.apply({ type: "load", mod });
  const ends = {};
  while (match.tick < 300) {
    const shot = () => ({
      type: "shot",
      seat: Math.floor(random.next() * seats.length),
      mod: mods[Math.floor(random.next() * mods.length)].source.id,
      heading: random.between(0, 6),
    });
    match.step([shot(), shot(), shot(), shot()]);
    for (const { outcome } of match.events) if (outcome) ends[outcome.reason] = (ends[outcome.reason] ?? 0) + 1;
  }
  const result = { hash: match.hash, ends, flying: match.rockets.length, mods: verdicts(match) };
  match.close();
  return result;
}

/** Three seconds of quake3, with or without another mod fired the other way. Times the longest tick, loading included. */
export async function besideQuake3(quake3, other) {
  const seat = (name, x, y) => ({ name, team: name, position: { x, y }, control: { type: "straight" } });
  const setup = {
    seed: 1,
    rules: DEFAULT_RULES,
    walls: [],
    bounds: null,
    spawns: [],
    seats: [seat("a", 0, 0), seat("b", 1500, 120)],
  };
  const match = new Match(await loadEngine(), setup);
  const fire = (mod, heading) => [
    { type: "load", mod },
    { type: "shot", seat: 0, mod: mod.source.id, heading },
  ];
  const track = [];
  let longestMs = 0;
  for (const event of fire(quake3, 0)) match.apply(event);
  while (match.tick < 300) {
    const start = performance.now();
    match.step(match.tick === 0 && other ? fire(other, Math.PI) : []);
    longestMs = Math.max(longestMs, performance.now() - start);
    track.push(match.rockets[0].x, match.rockets[0].y);
  }
  const result = { track, mods: verdicts(match) };
  match.close();
  return { result, longestMs };
}

if (typeof WorkerGlobalScope !== "undefined") {
  self.onmessage = async ({ data: [name, args] }) =>
    self.postMessage(await { minuteMatch, advancedMatch, standoffMatch, crowdedMatch, besideQuake3 }[name](...args));
}
