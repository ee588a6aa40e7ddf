// How the cost grows with rockets and walls, how even the ticks are, and whether memory stays put.
import { setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { Match } from "../../../game/sim/match.ts";
import { RULESET_NAMES } from "../../../game/sim/rules.ts";
import { loadEngine } from "../../../runtime/sandbox/engine.ts";
import { median, percentile } from "../report.ts";
import { Field, shippedMod, WARM_UP_TICKS } from "./field.ts";

const ROUNDS = 41;
const EVERY_TICK = { thinkEvery: 0.01 };

/** Returns the median microseconds a rocket of each field, flown in turns. */
export function compareFields(optionsOfEach, hasInterceptors = false) {
  const answer = hasInterceptors ? shippedMod("interceptor") : undefined;
  const fields = optionsOfEach.map(
    (options) => new Field(shippedMod("quake3"), { ...options, params: EVERY_TICK, answer }),
  );
  for (const field of fields) field.time(WARM_UP_TICKS);
  const rounds = Array.from({ length: ROUNDS }, () => fields.map((field) => field.time(40_000 / field.rockets)));
  for (const field of fields) field.close();
  return fields.map((_, index) => median(rounds.map((times) => times[index])));
}

/** Returns the median microseconds a rocket of 1,000 of a mod's rockets among 30 walls, under each ruleset. */
export function compareRulesets(id) {
  const fields = RULESET_NAMES.map((ruleset) => new Field(shippedMod(id), { rockets: 1000, walls: 30, ruleset }));
  for (const field of fields) field.time(WARM_UP_TICKS);
  const rounds = Array.from({ length: ROUNDS }, () => fields.map((field) => field.time(40)));
  for (const field of fields) field.close();
  return fields.map((_, index) => median(rounds.map((times) => times[index])));
}

/** Returns the microseconds a rocket of a match of eight hard bots under each ruleset, bots and all. */
export async function compareMatches(ids) {
  const engine = await loadEngine();
  const matches = RULESET_NAMES.map((ruleset) => {
    const match = new Match(
      engine,
      setupFor({ mode: "spectate", ruleset, skill: "hard", bots: 8 }, MAPS.courtyard, ids, 1),
    );
    for (const id of ids) match.apply({ type: "load", mod: shippedMod(id) });
    return match;
  });
  const time = (match) => {
    let flown = 0;
    const start = performance.now();
    for (let tick = 0; tick < 2000; tick++) {
      match.step();
      flown += match.rockets.length;
    }
    return ((performance.now() - start) * 1000) / flown;
  };
  const rounds = Array.from({ length: ROUNDS }, () => matches.map(time));
  return matches.map((_, index) => median(rounds.map((times) => times[index])));
}

/** Twenty seconds among 30 walls, with the mod as shipped. Times are in milliseconds. */
export function tickTimes(id, rockets) {
  const field = new Field(shippedMod(id), { rockets, walls: 30 });
  field.time(2 * WARM_UP_TICKS);
  const times = Array.from({ length: 2000 }, () => {
    const start = performance.now();
    field.step();
    return performance.now() - start;
  });
  field.close();
  return {
    median: median(times),
    p99: percentile(times, 0.99),
    mean: times.reduce((sum, time) => sum + time) / times.length,
  };
}

/** Mebibytes in use at each of these minutes. */
export function memoryOverTime(id, rockets, minutes) {
  const field = new Field(shippedMod(id), { rockets, walls: 30 });
  const readings = minutes.map((minute) => {
    while (field.match.time < minute * 60) field.step();
    globalThis.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return { host: (heapUsed + arrayBuffers) / 2 ** 20, sandbox: field.match.mods.mod(id).memoryBytes / 2 ** 20 };
  });
  field.close();
  return readings;
}
