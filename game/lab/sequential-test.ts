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

/**
 * The boundary's error rate for a limit of 40. It is below 5% to leave room for skewed differences, and it halves for a
 * limit of 2,000, since more looks use up more of it.
 */
const errorRateFor = (limit: number): number => 0.04 * Math.min(Math.max(limit / 40, 1), 50) ** -0.175;
/** The mixture's prior, as a number of differences of the usual size. A larger one calls a plain gain later. */
const PRIOR_COUNT = 10;
/** Skew hides in a tail that the seeds have not reached, so a gain must allow for a loss this many times the worst. */
const UNSEEN_TAIL = 3;
/** The interval has no ends until the count passes the boundary, which is then at most 8.5. */
const MIN_COUNT = 10;
/** A change that touches one seed in 10, or one in 20, leaves this many in a row untouched under 5% of the time. */
const ZEROS_FOR_SAME = { least: 30, usual: 60 };

export class PairedTest {
  private count = 0;
  private nonZeroCount = 0;
  private mean = 0;
  /** The sum of squared deviations from the mean, by Welford's method. */
  private deviations = 0;
  private largestGain = 0;
  private largestLoss = 0;
  private readonly errorRate: number;
  private readonly zerosForSame: number;

  /** `limit` is the most differences that will be added. */
  constructor(limit: number) {
    this.errorRate = errorRateFor(limit);
    // A call takes at least 13 differences that are not 0. A change that touches 13 in every `limit` seeds leaves the
    // first quarter of them untouched less than 4% of the time.
    this.zerosForSame = Math.max(ZEROS_FOR_SAME.least, Math.min(limit, ZEROS_FOR_SAME.usual), limit / 4);
  }

  /** One seed's figure for the new version less the old's, signed so that more is better. */
  add(difference: number): void {
    if (!Number.isFinite(difference)) throw new RangeError(`A difference must be finite, and this is ${difference}.`);
    const step = difference - this.mean;
    this.mean += step / ++this.count;
    this.deviations += step * (difference - this.mean);
    if (difference !== 0) this.nonZeroCount++;
    this.largestGain = Math.max(this.largestGain, difference);
    this.largestLoss = Math.max(this.largestLoss, -difference);
  }

  /** May be read after every `add`. Once the verdict is not "undecided", or `count` reaches `limit`, the caller stops. */
  get estimate(): Estimate {
    const { count, mean: difference } = this;
    if (this.nonZeroCount === 0 && count >= this.zerosForSame)
      return { verdict: "same", count, difference, interval: [0, 0] };
    if (this.nonZeroCount === 0 || count < MIN_COUNT)
      return { verdict: "undecided", count, difference, interval: null };
    const [low, high] = [difference - this.spread(this.largestLoss), difference + this.spread(this.largestGain)];
    const verdict = low > 0 ? "better" : high < 0 ? "worse" : "undecided";
    return { verdict, count, difference, interval: [low, high] };
  }

  /**
   * A mean m is ruled out when (Σ(x - m))² > boundary × (Σ(x - m)² + prior). This solves that for m. Exact zeros are
   * left out of the usual size and of the boundary, since a seed that a change does not touch is no evidence.
   * @param largest The size of the largest difference on the side of the interval that is wanted.
   */
  private spread(largest: number): number {
    const { count, nonZeroCount, mean, deviations, errorRate } = this;
    const usualSquare = (deviations + count * mean * mean) / nonZeroCount;
    const prior = Math.max(PRIOR_COUNT * usualSquare, (UNSEEN_TAIL * largest) ** 2);
    const boundary = Math.log((1 + nonZeroCount / PRIOR_COUNT) / (errorRate * errorRate));
    return Math.sqrt((boundary * (deviations + prior)) / (count * (count - boundary)));
  }
}
