/** Measures and words how much of its rockets' and pilots' time a mod could not afford to serve. */

import type { ModReport } from "#runtime";
import { sum } from "../statistics.ts";

/** Ticks, summed over a mod's rockets and pilots. */
export interface Throttling {
  readonly ticksFlown: number;
  /** Those in which a hook that was due had to wait for ops. */
  readonly ticksThrottled: number;
}

export function throttlingOf(usage: ModReport["usage"] | undefined): Throttling {
  const kinds = usage ? [usage.rocketTicks, usage.pilotTicks] : [];
  return {
    ticksFlown: sum(kinds.map(({ flown }) => flown)),
    ticksThrottled: sum(kinds.map(({ throttled }) => throttled)),
  };
}

export function throttleRateOf(flights: readonly Throttling[]): number {
  const flown = sum(flights.map(({ ticksFlown }) => ticksFlown));
  return flown === 0 ? 0 : Math.min(1, sum(flights.map(({ ticksThrottled }) => ticksThrottled)) / flown);
}

/** Only a mod that was never throttled shows 0%. */
export const formatThrottleRate = (rate: number): string =>
  rate > 0 && rate < 0.01 ? "<1%" : `${Math.round(rate * 100)}%`;

/** A clause to add to a one-line score, if the mod was throttled. */
export const throttlingClause = (rate: number): string[] =>
  rate > 0 ? [`throttled in ${formatThrottleRate(rate)} of ticks`] : [];

export const THROTTLING_KEY =
  "Throttled is the share of ticks in which a rocket's or a pilot's hooks had to wait for ops.";
