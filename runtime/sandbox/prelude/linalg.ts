/** The `linalg` object. The host checks the matrices as it reads them, and says what is wrong with them. */

import type { Linalg } from "../../../sdk/index.ts";
import { CommandError, refuse } from "./arguments.ts";
import { host } from "./host.ts";

const calls = host.linalg;

function checked<Result>(method: string, result: Result | string): Result {
  if (typeof result === "string") throw new CommandError(`linalg.${method}: ${result}`);
  return result;
}

export const linalg: Linalg = Object.freeze<Linalg>({
  multiply(out, a, b, options) {
    if (options !== undefined && typeof options !== "object")
      refuse("linalg.multiply", "options such as { transposeB: true }", options);
    checked("multiply", calls.multiply(out, a, b, options?.transposeA ? 1 : 0, options?.transposeB ? 1 : 0));
  },
  add(out, a, b, factor = 1) {
    if (typeof factor !== "number") refuse("linalg.add", "a factor that is a number", factor);
    checked("add", calls.add(out, a, b, factor));
  },
  solve: (out, a, b) => checked("solve", calls.solve(out, a, b)),
  dot: (a, b) => checked("dot", calls.dot(a, b)),
  activate(out, a, activation) {
    const code = activation === "relu" ? 0 : activation === "tanh" ? 1 : activation === "sigmoid" ? 2 : -1;
    checked("activate", calls.activate(out, a, code));
  },
});
