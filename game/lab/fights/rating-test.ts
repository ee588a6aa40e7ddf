/**
 * Decides whether one fighter is better than another, worse, or within a margin of it, in as few rounds as it can.
 *
 * This is Sobel and Wald's three-way sequential test. Its unit is a round's score, which is 0, ¼, ½, ¾ or 1 (the
 * pentanomial model), because the two duels of a round share a seed. In place of each likelihood ratio it has a test
 * martingale: the wealth of someone who bets against a supposed mean score. If that mean is the true one, then by
 * Ville's inequality the wealth ever reaches 1 / α with a chance of at most α, however the scores are distributed.
 * That also holds for scores that never vary, such as those of a mod against its copy.
 */

import type { Interval } from "../results.ts";
import type { Verdict } from "../sequential-test.ts";
import { ratingOfScore, scoreOfRating } from "./ratings.ts";

/** "better" and "worse" share 5% between them. */
const WEALTH_FOR_DIFFERENT = 1 / 0.025;
const WEALTH_FOR_SAME = 1 / 0.05;
/**
 * The wealth is shared among multiples of the bet that suits a difference of the margin. Betting a little less than
 * that shortens the slowest case, a difference of half the margin. The bolder bets end a lopsided fight early.
 */
const STRATEGIES = [
  { share: 0.92, boldness: 0.8 },
  { share: 0.05, boldness: 4 },
  { share: 0.03, boldness: Number.POSITIVE_INFINITY },
];
/** The largest share of its wealth that a strategy may lose in one round. */
const MAX_LOSS = 0.9;
/** The most that a score's variance can be. The estimate of the variance starts from one such round. */
const MAX_VARIANCE = 0.25;
/** Odds of 1,000 to 1. An interval ends here when the rounds set no bound to it, as when one side won them all. */
export const MAX_DIFFERENCE = 1200;
const BISECTIONS = 40;

interface Batch {
  readonly scores: readonly number[];
  /** Kelly's bet, as the earlier batches estimate it. */
  readonly bet: number;
}

/** Bets that the true mean score is above `mean`, or below it if `direction` is -1. */
class Martingale {
  private readonly strategies = STRATEGIES.map(({ share, boldness }) => ({ wealth: share, boldness }));
  private readonly maxBet: number;
  /** The most that the wealth has been after any batch. */
  peak = 1;

  constructor(
    private readonly mean: number,
    private readonly direction: 1 | -1,
  ) {
    this.maxBet = MAX_LOSS / (direction === 1 ? mean : 1 - mean);
  }

  add({ scores, bet }: Batch): void {
    let total = 0;
    for (const strategy of this.strategies) {
      const stake = this.direction * Math.min(strategy.boldness * bet, this.maxBet);
      for (const score of scores) strategy.wealth *= 1 + stake * (score - this.mean);
      total += strategy.wealth;
    }
    if (total > this.peak) this.peak = total;
  }
}

export class RatingTest {
  private readonly batches: Batch[] = [];
  private readonly above = new Martingale(0.5, 1);
  private readonly below = new Martingale(0.5, -1);
  private readonly withinMargin: readonly Martingale[];
  /** The margin, as a score's distance from one half. */
  private readonly step: number;
  private total = 0;
  private totalOfSquares = 0;
  rounds = 0;

  /** @param margin In rating. */
  constructor(private readonly margin: number) {
    this.step = scoreOfRating(margin) - 0.5;
    this.withinMargin = [new Martingale(0.5 + this.step, -1), new Martingale(0.5 - this.step, 1)];
  }

  /**
   * Adds the scores of one round on each map. The verdict changes only between such batches, or else a fighter that is
   * better on the first maps and worse on the rest could be called better.
   */
  add(scores: readonly number[]): void {
    const { step, total, totalOfSquares, rounds } = this;
    const variance = (MAX_VARIANCE + totalOfSquares - (total * total) / (rounds || 1)) / (rounds + 1);
    const batch = { scores, bet: step / (variance + step * step) };
    this.batches.push(batch);
    this.above.add(batch);
    this.below.add(batch);
    for (const martingale of this.withinMargin) martingale.add(batch);
    for (const score of scores) {
      this.total += score;
      this.totalOfSquares += score * score;
    }
    this.rounds += scores.length;
  }

  get verdict(): Verdict {
    if (this.above.peak >= WEALTH_FOR_DIFFERENT) return "better";
    if (this.below.peak >= WEALTH_FOR_DIFFERENT) return "worse";
    return this.withinMargin.every(({ peak }) => peak >= WEALTH_FOR_SAME) ? "same" : "undecided";
  }

  /** In rating. As in `fitRatings`, one extra drawn duel keeps the difference finite. */
  estimate(): { difference: number; interval: Interval } {
    const difference = ratingOfScore((2 * this.total + 0.5) / (2 * this.rounds + 1));
    const reach = this.verdict === "same" ? this.margin : MAX_DIFFERENCE;
    const [low, high] = [Math.max(-reach, this.bound(1)), Math.min(reach, this.bound(-1))];
    return { difference, interval: [Math.min(low, difference), Math.max(high, difference)] };
  }

  /** The lower end of the ratings that no martingale has ruled out, or the upper end if `direction` is -1. */
  private bound(direction: 1 | -1): number {
    let [ruledOut, open] = direction === 1 ? [0, 1] : [1, 0];
    for (let step = 0; step < BISECTIONS; step++) {
      const middle = (ruledOut + open) / 2;
      const martingale = new Martingale(middle, direction);
      for (const batch of this.batches) martingale.add(batch);
      if (martingale.peak >= WEALTH_FOR_DIFFERENT) ruledOut = middle;
      else open = middle;
    }
    return ratingOfScore(ruledOut);
  }
}
