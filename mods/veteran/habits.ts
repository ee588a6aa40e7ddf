// How far to lead this enemy. With a rocket so many seconds away, one enemy runs on, another is about to turn back,
// and most do the same each time. So each forecast is scored when its rocket arrives, and the scores set the lead.
import type { Vec } from "rocketthink/sdk";

/** Where the enemy was when a rocket was `seconds` away, and the `way` that they would go before it was `due`. */
export interface Forecast {
  readonly position: Vec;
  readonly way: Vec;
  readonly seconds: number;
  readonly due: number;
}

/** For each band of time to go, the latest scores and their median. 1 is running on, and −1 is running back. */
export type Habits = { readonly scores: readonly number[]; readonly lead: number }[];

const BAND_SECONDS = 0.2;
const MEMORY = 21;
/** It starts by believing that the enemy runs on, and one surprise does not change its mind. */
const UNTAUGHT = { scores: [1, 1, 1], lead: 1 };

const bandOf = (seconds: number): number => Math.min(Math.floor(seconds / BAND_SECONDS), 7);

export const leadFor = (habits: Habits, seconds: number): number => (habits[bandOf(seconds)] ?? UNTAUGHT).lead;

export function learn(habits: Habits, { position, way, seconds }: Forecast, actual: Vec): void {
  const band = bandOf(seconds);
  const score = actual.sub(position).dot(way) / way.dot(way);
  const scores = [score, ...(habits[band] ?? UNTAUGHT).scores].slice(0, MEMORY);
  // The mean of two habits would be a place where the enemy never is. The median is the commoner of the two.
  habits[band] = { scores, lead: scores.toSorted((a, b) => a - b)[scores.length >> 1] ?? 1 };
}
