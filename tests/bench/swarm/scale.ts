// How the cost grows with rockets and walls, how even the ticks are, and whether memory stays put.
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
