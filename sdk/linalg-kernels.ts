/**
 * The arithmetic behind `linalg`. It uses only `+ - * /`, in a fixed order, so it gives the same bits on every machine.
 *
 * Each kernel first copies its arguments, so `out` may overlap them in any way. The copy refuses whatever could make
 * a NaN, whose bits differ between processors. It also flushes tiny numbers to 0, because some processors take a
 * hundred times longer over a subnormal product than the mod has paid for.
 */
import { MAX_MATRIX_SIZE, type Matrix } from "./matrix.ts";

/** @internal A mistake in the arguments. The message follows the call's name and a colon. */
export class MatrixError extends RangeError {}

const TINY = 1e-100;
const HUGE = 1e100;
/** Adding this and taking it off again rounds to a multiple of about TINY, with no branch to mispredict. */
const FLUSH = TINY / Number.EPSILON;
/** A difference that is this small beside its terms is rounding error, which must not be taken for a pivot. */
const DROP_TOLERANCE = 1e-13;

const left = new Float64Array(MAX_MATRIX_SIZE);
const right = new Float64Array(MAX_MATRIX_SIZE);
const scalar = new Float64Array(1);

const shapeOf = ({ rows, columns }: Matrix): string => `${rows} × ${columns}`;

function checkSize(name: string, { rows, columns, data }: Matrix): void {
  const { length } = data;
  if (length === 0) throw new MatrixError(`${name} is empty, or its buffer has been transferred or shrunk.`);
  if (length > MAX_MATRIX_SIZE)
    throw new MatrixError(`${name} has ${length} numbers, over the limit of ${MAX_MATRIX_SIZE}.`);
  if (!(Number.isInteger(rows) && Number.isInteger(columns) && rows > 0 && rows * columns === length))
    throw new MatrixError(`${name} is ${rows} × ${columns}, but its data has ${length} numbers.`);
}

function checkShape(name: string, matrix: Matrix, rows: number, columns: number): void {
  checkSize(name, matrix);
  if (matrix.rows !== rows || matrix.columns !== columns)
    throw new MatrixError(`${name} should be ${rows} × ${columns}, but is ${shapeOf(matrix)}.`);
}

function load(into: Float64Array, name: string, matrix: Matrix, isTransposed = false): void {
  const { data } = matrix;
  const { length } = data;
  const stride = isTransposed ? matrix.columns | 0 : 1;
  let at = 0;
  for (let first = 0; first < stride; first++) {
    for (let index = first; index < length; index += stride) {
      const value = data[index] as number;
      if (!(Math.abs(value) <= HUGE)) throw new MatrixError(`${name} has ${data[index]} at index ${index}.`);
      into[at++] = value + FLUSH - FLUSH;
    }
  }
}

/** Multiplies the rows in `a` by the columns in `b`, each of which is `inner` numbers in a run. */
function multiplyRuns(out: Float64Array, a: Float64Array, b: Float64Array, columns: number, inner: number): void {
  let at = 0;
  for (let row = 0; at < out.length; row += inner) {
    const end = row + inner;
    for (let column = 0, j = 0; column < columns; column++) {
      // Two sums let the processor work on two products at once.
      let even = 0;
      let odd = 0;
      let i = row;
      for (; i + 1 < end; i += 2, j += 2) {
        even += (a[i] as number) * (b[j] as number);
        odd += (a[i + 1] as number) * (b[j + 1] as number);
      }
      if (i < end) even += (a[i] as number) * (b[j++] as number);
      out[at++] = even + odd;
    }
  }
}

/** @internal */
export function multiply(out: Matrix, a: Matrix, b: Matrix, transposeA: boolean, transposeB: boolean): void {
  checkSize("a", a);
  checkSize("b", b);
  const rows = (transposeA ? a.columns : a.rows) | 0;
  const inner = (transposeA ? a.rows : a.columns) | 0;
  const columns = (transposeB ? b.rows : b.columns) | 0;
  const innerOfB = transposeB ? b.columns : b.rows;
  if (inner !== innerOfB)
    throw new MatrixError(
      `a ${rows} × ${inner} matrix cannot multiply a ${innerOfB} × ${columns} one. The first needs a column for each row of the second.`,
    );
  checkShape("out", out, rows, columns);
  load(left, "a", a, transposeA);
  load(right, "b", b, !transposeB);
  multiplyRuns(out.data, left, right, columns, inner);
}

function loadAlike(a: Matrix, b: Matrix): void {
  checkSize("a", a);
  checkShape("b", b, a.rows, a.columns);
  load(left, "a", a);
  load(right, "b", b);
}

/** @internal */
export function add(out: Matrix, a: Matrix, b: Matrix, factor: number): void {
  if (!(Math.abs(factor) <= HUGE)) throw new MatrixError(`the factor is ${factor}.`);
  loadAlike(a, b);
  checkShape("out", out, a.rows, a.columns);
  const { data } = out;
  const scale = Math.abs(factor) < TINY ? 0 : factor;
  for (let index = 0; index < data.length; index++)
    data[index] = (left[index] as number) + (right[index] as number) * scale;
}

/** @internal */
export function dot(a: Matrix, b: Matrix): number {
  loadAlike(a, b);
  multiplyRuns(scalar, left, right, 1, a.data.length);
  return scalar[0] as number;
}

function swapRows(numbers: Float64Array, first: number, second: number, width: number): void {
  for (let column = 0; column < width; column++) {
    const value = numbers[first * width + column] as number;
    numbers[first * width + column] = numbers[second * width + column] as number;
    numbers[second * width + column] = value;
  }
}

/** Takes `factor` times the `count` numbers at `from` off those at `to`. */
function subtractRow(numbers: Float64Array, to: number, from: number, count: number, factor: number): void {
  if (Math.abs(factor) < TINY) return;
  for (let index = 0; index < count; index++) {
    const old = numbers[to + index] as number;
    const value = old - factor * (numbers[from + index] as number);
    numbers[to + index] = Math.abs(value) < Math.abs(old) * DROP_TOLERANCE + TINY ? 0 : value;
  }
}

/** Gaussian elimination with partial pivoting. It makes `left` upper triangular, or returns false if it is singular. */
function eliminate(size: number, width: number): boolean {
  for (let column = 0; column < size; column++) {
    let best = column;
    for (let row = column + 1; row < size; row++)
      if (Math.abs(left[row * size + column] as number) > Math.abs(left[best * size + column] as number)) best = row;
    const pivot = left[best * size + column] as number;
    if (pivot === 0) return false;
    swapRows(left, column, best, size);
    swapRows(right, column, best, width);
    for (let row = column + 1; row < size; row++) {
      const factor = (left[row * size + column] as number) / pivot;
      subtractRow(left, row * size + column, column * size + column, size - column, factor);
      subtractRow(right, row * width, column * width, width, factor);
    }
  }
  return true;
}

/** Back substitution, which leaves the solution in `right`. Returns false if the solution is too large to be one. */
function substitute(size: number, width: number): boolean {
  for (let row = size - 1; row >= 0; row--) {
    for (let at = row * width; at < (row + 1) * width; at++) {
      const value = (right[at] as number) / (left[row * size + row] as number);
      if (!(Math.abs(value) <= HUGE)) return false;
      right[at] = Math.abs(value) < TINY ? 0 : value;
    }
    for (let above = 0; above < row; above++)
      subtractRow(right, above * width, row * width, width, left[above * size + row] as number);
  }
  return true;
}

/** @internal */
export function solve(out: Matrix, a: Matrix, b: Matrix): boolean {
  checkSize("a", a);
  if (a.rows !== a.columns) throw new MatrixError(`a should be square, but is ${shapeOf(a)}.`);
  checkShape("b", b, a.rows, b.columns);
  checkShape("out", out, b.rows, b.columns);
  load(left, "a", a);
  load(right, "b", b);
  const [size, width] = [a.rows | 0, b.columns | 0];
  if (!eliminate(size, width) || !substitute(size, width)) return false;
  const { data } = out;
  for (let index = 0; index < data.length; index++) data[index] = right[index] as number;
  return true;
}

/** `Math.tanh` differs between JavaScript engines. This finds e^(−2|x|) − 1 by a series for a 64th of the power. */
function tanh(x: number): number {
  const power = -Math.min(Math.abs(x), 20) / 32;
  let less = 0;
  for (let term = 14; term > 0; term--) less = (1 + less) * (power / term);
  for (let squarings = 0; squarings < 6; squarings++) less *= less + 2;
  const size = (0 - less) / (less + 2);
  return x < 0 ? -size : size;
}

/** @internal */
export const ACTIVATIONS = ["relu", "tanh", "sigmoid"] as const;

/** @internal */
export function activate(out: Matrix, a: Matrix, activation: string): void {
  if (!ACTIVATIONS.some((name) => name === activation))
    throw new MatrixError('the activation should be "relu", "tanh" or "sigmoid".');
  checkSize("a", a);
  checkShape("out", out, a.rows, a.columns);
  load(left, "a", a);
  const { data } = out;
  const { length } = data;
  if (activation === "relu")
    for (let at = 0; at < length; at++) data[at] = ((left[at] as number) + Math.abs(left[at] as number)) / 2;
  else if (activation === "tanh") for (let at = 0; at < length; at++) data[at] = tanh(left[at] as number);
  else for (let at = 0; at < length; at++) data[at] = (1 + tanh((left[at] as number) / 2)) / 2;
}
