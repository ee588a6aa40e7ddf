/** The host calls behind `linalg`. They run the SDK's kernels on the mod's own buffers, in place in the heap. */

import type { Matrix, MatrixLike } from "../../../sdk/index.ts";
import * as kernels from "../../../sdk/linalg-kernels.ts";
import { MAX_MATRIX_SIZE } from "../../../sdk/matrix.ts";
import type { HostCall } from "../../quickjs/index.ts";
import { type Binding, hostCall } from "../binding.ts";
import type { Host } from "../host.ts";

const CALL_OPS = 30;
const REFUSAL_OPS = 1500;
/** In ops: copying one number in or out, and one step of each kernel's innermost loop. */
const PRICE = { copy: 1 / 4, transposedCopy: 1 / 3, product: 1 / 12, sum: 1 / 3, elimination: 1 / 6, tanh: 3 } as const;

/** Each call returns a text in place of its result to say what is wrong. */
type Refusal = string;

function readMatrix(call: HostCall, index: number, name: string, { boot: { atoms } }: Host): Matrix {
  const vector = call.float64Array(index);
  if (vector) return { rows: vector.length, columns: 1, data: vector };
  const data = call.float64ArrayProperty(index, atoms.data);
  if (call.isUndefined(index) && name !== "out")
    throw new kernels.MatrixError(`${name} is missing. All but dot write into their first argument, out.`);
  if (!data) throw new kernels.MatrixError(`${name} should be a Float64Array, or a matrix such as matrix() makes.`);
  return { rows: call.numberProperty(index, atoms.rows), columns: call.numberProperty(index, atoms.columns), data };
}

/** The kernels refuse a larger matrix before they do any work on it. */
const sizeOf = ({ data }: Matrix): number => (data.length <= MAX_MATRIX_SIZE ? data.length : 0);

/** Charges before the work is done, and returns whether the hook could afford it. */
function pay({ meter }: Host, ops: number): boolean {
  meter.spend(CALL_OPS + Math.ceil(ops));
  return meter.opsLeft() >= 0;
}

function linalgCall<Signature extends (...args: never[]) => unknown>(
  run: (call: HostCall, host: Host) => void,
): Binding<Signature> {
  return hostCall<Signature>((call, host) => {
    try {
      run(call as HostCall, host);
    } catch (error) {
      if (!(error instanceof kernels.MatrixError)) throw error;
      host.meter.spend(REFUSAL_OPS);
      call.returnText(error.message);
    }
  });
}

const readThree = (call: HostCall, host: Host): [Matrix, Matrix, Matrix] => [
  readMatrix(call, 0, "out", host),
  readMatrix(call, 1, "a", host),
  readMatrix(call, 2, "b", host),
];

type Three<Rest extends unknown[], Result = undefined> = (
  out: MatrixLike,
  a: MatrixLike,
  b: MatrixLike,
  ...rest: Rest
) => Result | Refusal;

export const LINALG_CALLS = {
  multiply: linalgCall<Three<[transposeA: number, transposeB: number]>>((call, host) => {
    const [out, a, b] = readThree(call, host);
    const [transposeA, transposeB] = [call.number(3) === 1, call.number(4) === 1];
    // For shapes that fit, the three sizes multiply to the square of the number of products.
    const products = Math.sqrt(sizeOf(out) * sizeOf(a) * sizeOf(b));
    const copies = sizeOf(a) * (transposeA ? PRICE.transposedCopy : PRICE.copy) + sizeOf(b) * PRICE.transposedCopy;
    if (pay(host, products * PRICE.product + sizeOf(out) * PRICE.sum + copies))
      kernels.multiply(out, a, b, transposeA, transposeB);
  }),
  add: linalgCall<Three<[factor: number]>>((call, host) => {
    const [out, a, b] = readThree(call, host);
    if (pay(host, 3 * sizeOf(a) * PRICE.copy)) kernels.add(out, a, b, call.number(3));
  }),
  solve: linalgCall<Three<[], boolean>>((call, host) => {
    const [out, a, b] = readThree(call, host);
    const steps = Math.sqrt(sizeOf(a)) * (sizeOf(a) / 3 + sizeOf(b));
    if (pay(host, steps * PRICE.elimination + 2 * sizeOf(a) + sizeOf(b))) call.returnBoolean(kernels.solve(out, a, b));
  }),
  dot: linalgCall<(a: MatrixLike, b: MatrixLike) => number | Refusal>((call, host) => {
    const [a, b] = [readMatrix(call, 0, "a", host), readMatrix(call, 1, "b", host)];
    if (pay(host, sizeOf(a) * (2 * PRICE.copy + PRICE.product))) call.returnNumber(kernels.dot(a, b));
  }),
  /** `activation` is an index into the kernels' ACTIVATIONS. */
  activate: linalgCall<(out: MatrixLike, a: MatrixLike, activation: number) => undefined | Refusal>((call, host) => {
    const [out, a] = [readMatrix(call, 0, "out", host), readMatrix(call, 1, "a", host)];
    const activation = kernels.ACTIVATIONS[call.number(2)] ?? "";
    if (pay(host, sizeOf(a) * (activation === "relu" ? 3 * PRICE.copy : PRICE.tanh)))
      kernels.activate(out, a, activation);
  }),
};
