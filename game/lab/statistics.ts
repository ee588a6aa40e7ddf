import type { Interval } from "./results.ts";

const Z_95 = 1.959964;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / (values.length || 1);
export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export function squaredDeviations(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) * (value - centre)));
}

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

/** Unlike the normal approximation, the Wilson interval is still valid at 0% and 100%, where hit rates often are. */
export function wilsonInterval(hits: number, shots: number): Interval {
  if (shots === 0) return [0, 1];
  const zSquared = Z_95 * Z_95;
  const centre = (hits + zSquared / 2) / (shots + zSquared);
  const spread = (Z_95 * Math.sqrt((hits * (shots - hits)) / shots + zSquared / 4)) / (shots + zSquared);
  return [hits === 0 ? 0 : centre - spread, hits === shots ? 1 : centre + spread];
}

/** The 97.5th percentile of Student's t, for 1 to 4 degrees of freedom. */
const T_95 = [12.7062, 4.3027, 3.1824, 2.7764];

/** Beyond the table this is the Cornish-Fisher expansion, which is right to three decimals there. */
function studentT(degrees: number): number {
  const square = Z_95 * Z_95;
  const terms = [
    1,
    (square + 1) / 4,
    ((5 * square + 16) * square + 3) / 96,
    (((3 * square + 19) * square + 17) * square - 15) / 384,
    ((((79 * square + 776) * square + 1482) * square - 1920) * square - 945) / 92160,
  ];
  return T_95[degrees - 1] ?? Z_95 * terms.reduceRight((rest, term) => term + rest / degrees);
}

/** Student's 95% interval of a mean. It needs at least two values. */
export function intervalOfMean(values: readonly number[]): Interval {
  const centre = mean(values);
  const degrees = Math.max(1, values.length - 1);
  const spread = studentT(degrees) * Math.sqrt(squaredDeviations(values) / degrees / values.length);
  return [centre - spread, centre + spread];
}
