import * as kernels from "./linalg-kernels.ts";
import type { Matrix, MatrixLike } from "./matrix.ts";

export interface MultiplyOptions {
  /** Uses aᵀ in place of `a`. */
  readonly transposeA?: boolean | undefined;
  /** Uses bᵀ in place of `b`. */
  readonly transposeB?: boolean | undefined;
}

export type Activation = "relu" | "tanh" | "sigmoid";

/**
 * Dense linear algebra, done by the host at a small fraction of the ops of a loop.
 *
 * A result is written into `out`, which must have its shape and may be an argument too. Numbers are rounded to the
 * nearest 1e-100 or so. A wrong shape, a NaN or a number beyond ±1e100 is an error, and leaves `out` as it was.
 */
export interface Linalg {
  /**
   * out = a × b
   *
   * @example
   * linalg.multiply(covariance, motion, covariance);
   * linalg.multiply(covariance, covariance, motion, { transposeB: true });
   */
  multiply(out: MatrixLike, a: MatrixLike, b: MatrixLike, options?: MultiplyOptions): void;

  /** out = a + b × factor. The factor is 1 by default, and −1 subtracts. */
  add(out: MatrixLike, a: MatrixLike, b: MatrixLike, factor?: number): void;

  /**
   * Finds the `out` for which a × out = b, where `a` is square. With the identity as `b`, that is the inverse of `a`.
   *
   * @returns False if `a` is singular, and `out` is then as it was.
   */
  solve(out: MatrixLike, a: MatrixLike, b: MatrixLike): boolean;

  /** The sum of the products of two vectors' numbers, or of two matrices' of one shape. */
  dot(a: MatrixLike, b: MatrixLike): number;

  /** Applies a neural network's activation function to each number of `a`. */
  activate(out: MatrixLike, a: MatrixLike, activation: Activation): void;
}

const asMatrix = (data: MatrixLike): Matrix =>
  data instanceof Float64Array ? { rows: data.length, columns: 1, data } : data;

/** Products, solving, and what a Kalman filter or a small neural network needs. */
export const linalg: Linalg = {
  // These run outside the sandbox, as in a unit test. Inside it, the host runs the same kernels.
  multiply: (out, a, b, options) =>
    kernels.multiply(
      asMatrix(out),
      asMatrix(a),
      asMatrix(b),
      options?.transposeA ?? false,
      options?.transposeB ?? false,
    ),
  add: (out, a, b, factor = 1) => kernels.add(asMatrix(out), asMatrix(a), asMatrix(b), factor),
  solve: (out, a, b) => kernels.solve(asMatrix(out), asMatrix(a), asMatrix(b)),
  dot: (a, b) => kernels.dot(asMatrix(a), asMatrix(b)),
  activate: (out, a, activation) => kernels.activate(asMatrix(out), asMatrix(a), activation),
};
