/**
 * A dense matrix, stored row by row: row `r` and column `c` is `data[r * columns + c]`. It is plain data, so it can be
 * kept in `state`.
 */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly data: Float64Array;
}

/** A bare `Float64Array` is a column vector. */
export type MatrixLike = Matrix | Float64Array;

/** @internal */
export const MAX_MATRIX_SIZE = 65_536;

/**
 * Makes a matrix of at most 65,536 numbers. Make it once and write into it, since making one costs more than using it.
 *
 * @param values Row by row. Default: zeros.
 * @example
 * const quarterTurn = matrix(2, 2, [0, -1, 1, 0]);
 */
export function matrix(rows: number, columns: number, values?: ArrayLike<number>): Matrix {
  const size = rows * columns;
  if (!(Number.isInteger(rows) && Number.isInteger(columns) && rows > 0 && columns > 0 && size <= MAX_MATRIX_SIZE))
    throw new RangeError(
      `matrix needs whole numbers of rows and columns, for 1 to ${MAX_MATRIX_SIZE} numbers, but got ${rows} × ${columns}.`,
    );
  if (values !== undefined && values?.length !== size)
    throw new RangeError(
      `A ${rows} × ${columns} matrix needs a flat list of ${size} values, but got ${values?.length}.`,
    );
  return { rows, columns, data: values ? new Float64Array(values) : new Float64Array(size) };
}

/**
 * Makes a square matrix with these values down its diagonal, and zeros elsewhere.
 *
 * @example
 * const identity = diagonal([1, 1, 1]);
 */
export function diagonal(values: ArrayLike<number>): Matrix {
  const size = values?.length;
  if (!(size > 0)) throw new RangeError("diagonal needs a list of values, such as [1, 1].");
  const made = matrix(size, size);
  for (let index = 0; index < size; index++) made.data[index * (size + 1)] = values[index] as number;
  return made;
}
