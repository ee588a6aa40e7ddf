/**
 * Tells whether paired differences have a mean above or below 0, and may be read after every one of them.
 *
 * The interval is a confidence sequence: Robbins's normal mixture boundary, on a sum that is normalised by its own
 * squares, so that the scale need not be known. Two equal mods give differences that are symmetric about 0, which is
 * the case that such a sum is made for. A skewed mean of 0 is harder: no test that calls a gain after a dozen seeds can
 * allow for a loss that is both much rarer and much larger.
 */

import type { Interval } from "./results.ts";

export type Verdict = "better" | "worse" | "same" | "undecided";

export interface Estimate {
  readonly verdict: Verdict;
  readonly count: number;
  /** The mean of the differences. */
  readonly difference: number;
  /** Null while there are too few differences, or while only zeros have come, which say nothing of the scale. */
  readonly interval: Interval | null;
}

/** The boundary's error rate is set below 5%, which leaves room for skewed differences. */
const ERROR_RATE = 0.04;
/** The mixture's prior, as a number of differences of the usual size. A larger one calls a plain gain later. */
const PRIOR_COUNT = 10;
const MIN_COUNT = 8;
const MIN_ZEROS = 30;

export class PairedTest {
  private count = 0;
  private nonZeroCount = 0;
  private mean = 0;
  /** The sum of squared deviations from the mean, by Welford's method. */
  private deviations = 0;
  private readonly zerosForSame: number;

  /** `limit` is the most differences that will be added. */
  constructor(limit: number) {
    // A call takes at least 13 differences that are not 0. A change that touches 13 in every `limit` seeds leaves the
    // first quarter of them untouched less than 4% of the time.
    this.zerosForSame = Math.max(MIN_ZEROS, limit / 4);
  }

  /** One seed's figure for the new version less the old's, signed so that more is better. */
  add(difference: number): void {
    if (!Number.isFinite(difference)) throw new RangeError(`A difference must be finite, and this is ${difference}.`);
    const step = difference - this.mean;
    this.mean += step / ++this.count;
    this.deviations += step * (difference - this.mean);
    if (difference !== 0) this.nonZeroCount++;
  }

  /** May be read after every `add`. Once the verdict is not "undecided", or `count` reaches `limit`, the caller stops. */
  get estimate(): Estimate {
    const { count, mean: difference } = this;
    if (this.nonZeroCount === 0 && count >= this.zerosForSame)
      return { verdict: "same", count, difference, interval: [0, 0] };
    if (this.nonZeroCount === 0 || count < MIN_COUNT)
      return { verdict: "undecided", count, difference, interval: null };
    const spread = this.spread();
    const verdict = difference > spread ? "better" : difference < -spread ? "worse" : "undecided";
    return { verdict, count, difference, interval: [difference - spread, difference + spread] };
  }

  /**
   * A mean m is ruled out when (Σ(x - m))² > boundary × (Σ(x - m)² + prior). This solves that for m. Exact zeros are
   * left out of the usual size and of the boundary, since a seed that a change does not touch is no evidence.
   */
  private spread(): number {
    const { count, nonZeroCount, mean, deviations } = this;
    const prior = (PRIOR_COUNT * (deviations + count * mean * mean)) / nonZeroCount;
    const boundary = Math.log((1 + nonZeroCount / PRIOR_COUNT) / (ERROR_RATE * ERROR_RATE));
    return Math.sqrt((boundary * (deviations + prior)) / (count * (count - boundary)));
  }
}
