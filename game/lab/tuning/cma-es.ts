/**
 * The covariance matrix adaptation evolution strategy, with the constants from Hansen's tutorial (arXiv:1604.00772).
 * It uses only the ranks of its samples and averages the better half, so it copes with a noisy objective.
 *
 * It samples through a Cholesky factor, and uses only arithmetic and square roots, so that every machine takes the same
 * steps. The search is expected to lie in the unit cube.
 */
import { clamp, type Random } from "#runtime";
import { sum, upTo } from "../statistics.ts";

type Vector = readonly number[];
type Matrix = readonly Vector[];

export interface Sample {
  readonly point: Vector;
  /** The standard normal draws, and the step that the covariance made of them. */
  readonly draws: Vector;
  readonly step: Vector;
}

const INITIAL_SPREAD = 0.3;
/** Where every sample scores the same, the step size wanders, and beyond this it would only sample noise. */
const MAX_SPREAD = 0.5;

const at = (vector: Vector | undefined, index: number): number => vector?.[index] ?? 0;
const dot = (a: Vector, b: Vector): number => sum(a.map((value, index) => value * at(b, index)));
const blend = (a: Vector, keep: number, b: Vector, take: number): Vector =>
  a.map((value, index) => keep * value + take * at(b, index));

/** Close to `Math.exp` for the small arguments here, and the same in every JavaScript engine. */
const roughExp = (x: number): number => upTo(5).reduce((value) => value * value, 1 + clamp(x, -1, 1) / 32);

/** Returns the rows of the lower triangular factor, each cut off after the diagonal. */
function cholesky(matrix: Matrix): Matrix {
  const rows: number[][] = [];
  for (const [index, source] of matrix.entries()) {
    const row: number[] = [];
    for (const [column, above] of rows.entries()) row.push((at(source, column) - dot(row, above)) / at(above, column));
    row.push(Math.sqrt(Math.max(at(source, index) - dot(row, row), 1e-20)));
    rows.push(row);
  }
  return rows;
}

/** The weights of the better half of a population, best first. A tail of the harmonic series stands in for a logarithm. */
export function rankWeights(population: number): Vector {
  const half = upTo(population >> 1);
  const tails = half.map((rank) => sum(half.slice(rank).map((place) => 1 / (place + 1))));
  return tails.map((tail) => tail / sum(tails));
}

export class CmaEs {
  private stepSize = INITIAL_SPREAD;
  private covariance: Matrix;
  /** The evolution paths: fading sums of the recent steps. */
  private stepSizePath: Vector;
  private covariancePath: Vector;

  /** @param minSpreads For each axis, a standard deviation that the samples never fall below. */
  constructor(
    public mean: Vector,
    private readonly minSpreads: Vector,
    private readonly random: Random,
  ) {
    this.covariance = mean.map((_, row) => mean.map((_, column) => Number(row === column)));
    this.stepSizePath = this.covariancePath = mean.map(() => 0);
  }

  sample(count: number): Sample[] {
    const factor = cholesky(this.covariance);
    return upTo(count).map(() => {
      const draws = this.mean.map(() => this.random.normal());
      const step = factor.map((row) => dot(row, draws));
      return { draws, step, point: blend(this.mean, 1, step, this.stepSize) };
    });
  }

  /** @param ranked A whole generation, best first. */
  update(ranked: readonly Sample[]): void {
    const size = this.mean.length;
    if (size === 0) return;
    const weights = rankWeights(ranked.length);
    const average = (of: (sample: Sample) => number): number => dot(weights, ranked.map(of));
    const parents = 1 / dot(weights, weights);
    const stepRate = (parents + 2) / (size + parents + 5);
    const damping = 1 + stepRate + 2 * Math.max(0, Math.sqrt((parents - 1) / (size + 1)) - 1);
    const pathRate = (4 + parents / size) / (size + 4 + (2 * parents) / size);
    const rankOneRate = 2 / ((size + 1.3) * (size + 1.3) + parents);
    const rankManyRate = Math.min(
      1 - rankOneRate,
      (2 * (parents - 2 + 1 / parents)) / ((size + 2) * (size + 2) + parents),
    );
    const usualLength = Math.sqrt(size) * (1 - 1 / (4 * size) + 1 / (21 * size * size));
    const extend = (path: Vector, rate: number, move: Vector): Vector =>
      blend(path, 1 - rate, move, Math.sqrt(rate * (2 - rate) * parents));

    const meanStep = upTo(size).map((axis) => average(({ step }) => at(step, axis)));
    const meanDraws = upTo(size).map((axis) => average(({ draws }) => at(draws, axis)));
    this.mean = blend(this.mean, 1, meanStep, this.stepSize);
    this.stepSizePath = extend(this.stepSizePath, stepRate, meanDraws);
    const path = extend(this.covariancePath, pathRate, meanStep);
    this.covariancePath = path;
    this.covariance = this.covariance.map((entries, row) =>
      entries.map(
        (entry, column) =>
          (1 - rankOneRate - rankManyRate) * entry +
          rankOneRate * at(path, row) * at(path, column) +
          rankManyRate * average(({ step }) => at(step, row) * at(step, column)),
      ),
    );
    const length = Math.sqrt(dot(this.stepSizePath, this.stepSizePath));
    this.stepSize *= roughExp((stepRate / damping) * (length / usualLength - 1));
    this.limitSpreads();
  }

  /** Scales the rows and columns of the axes that are too wide, and adds variance to those that are too narrow. */
  private limitSpreads(): void {
    const { stepSize, covariance, minSpreads } = this;
    const scales = covariance.map((row, axis) => Math.min(1, MAX_SPREAD / (stepSize * Math.sqrt(at(row, axis)))));
    this.covariance = covariance.map((entries, row) =>
      entries.map((entry, column) => {
        const scaled = entry * at(scales, row) * at(scales, column);
        const least = at(minSpreads, row) / stepSize;
        return row === column ? Math.max(scaled, least * least) : scaled;
      }),
    );
  }
}
