import type { Interval } from "./results.ts";

const Z_95 = 1.959964;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / (values.length || 1);
export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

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

/** The normal approximation to the 95% interval of a mean. It needs a few dozen values. */
export function intervalOfMean(values: readonly number[]): Interval {
  const centre = mean(values);
  const variance = sum(values.map((value) => (value - centre) * (value - centre))) / Math.max(1, values.length - 1);
  const spread = Z_95 * Math.sqrt(variance / values.length);
  return [centre - spread, centre + spread];
}
