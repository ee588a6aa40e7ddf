/**
 * Bradley-Terry ratings, fitted by Zermelo's iteration. Unlike Elo's updates, the fit takes all the results at once, so
 * the order of play does not matter.
 */
import { mean, sum, upTo } from "../statistics.ts";

const MEAN_RATING = 1500;
const RATING_PER_TENFOLD_ODDS = 400;
const ITERATIONS = 2000;

/** The win rate of a fighter that is rated this far above its opponent. */
export const scoreOfRating = (difference: number): number => 1 / (1 + 10 ** (-difference / RATING_PER_TENFOLD_ODDS));
export const ratingOfScore = (score: number): number => RATING_PER_TENFOLD_ODDS * Math.log10(score / (1 - score));

/** @param pointsOf What one fighter won from another, with a draw as a half. */
export function fitRatings(count: number, pointsOf: (fighter: number, opponent: number) => number): number[] {
  if (count === 1) return [MEAN_RATING];
  // Each pair is given one extra draw. Without it, a fighter who never won would be rated at minus infinity.
  const points = upTo(count).map((a) => upTo(count).map((b) => (a === b ? 0 : pointsOf(a, b) + 0.5)));
  const games = points.map((row, a) => row.map((won, b) => won + (points[b]?.[a] ?? 0)));
  const totals = points.map(sum);
  let strengths = upTo(count).map(() => 1);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const last = strengths;
    strengths = games.map((row, a) => {
      let expected = 0;
      for (let b = 0; b < count; b++) expected += (row[b] ?? 0) / ((last[a] ?? 1) + (last[b] ?? 1));
      return (totals[a] ?? 0) / expected;
    });
  }
  const logs = strengths.map(Math.log10);
  return logs.map((log) => Math.round(MEAN_RATING + RATING_PER_TENFOLD_ODDS * (log - mean(logs))));
}
