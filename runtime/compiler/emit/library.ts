/** Emits the calls of `Math.random`, and of QuickJS's own functions for `Math` and `%`. */

import { CELL_BYTES } from "../../common/program.ts";
import { SCRATCH, TAG } from "../../quickjs/layout.ts";
import type { Expression, Statement } from "../ir.ts";
import { F64, I32, I64, OP } from "../opcodes.ts";
import type { LibraryName } from "../operators.ts";
import { type Body, IMPORTS, tagged } from "./body.ts";
import type { ExpressionEmitter } from "./expressions.ts";
import { remainderOf } from "./ranges.ts";

/** `fmod` works bit by bit, so it is spared a dividend that is already small, and whole numbers. */
function emitRemainder(code: Body, call: () => unknown): void {
  const { float: a, otherFloat: b, integer: i, otherInteger: j } = code;
  const [done, slow] = [{}, {}];
  code.set(b).set(a).open(OP.block, done, "f64");
  code.get(a).get(a).op(F64.abs).get(b).op(F64.lt).branchIf(done).op(OP.drop).open(OP.block, slow);
  // Past these two tests, 1 ≤ b ≤ |a| < 2⁶³, so neither conversion can trap.
  code
    .get(a)
    .op(F64.abs)
    .f64(2 ** 63)
    .op(F64.lt)
    .get(b)
    .f64(1)
    .op(F64.ge)
    .op(I32.and)
    .op(I32.eqz)
    .branchIf(slow);
  for (const [float, integer] of [
    [a, i],
    [b, j],
  ] as const)
    code.get(float).op(I64.trunc).tee(integer).op(F64.fromI64).get(float).op(F64.ne).branchIf(slow);
  code.get(i).get(j).op(I64.remS).op(F64.fromI64).get(a).op(F64.copysign).branch(done).end();
  code.get(a).get(b).metered(call).end();
}

/** Leaves the result. `checkFuel` goes before any of QuickJS's code, whose meter must not begin below zero. */
export function emitLibraryCall(
  code: Body,
  emit: ExpressionEmitter,
  name: LibraryName,
  { operands, results: [result] }: Statement,
  checkFuel: () => void,
): void {
  const [a, b] = operands as [Expression, Expression];
  const call = (): unknown => code.call(IMPORTS.indexOf(name));
  if (name === "fmod" && result?.range && remainderOf(emit.rangeOf(a), emit.rangeOf(b))) {
    emit.i64(a);
    emit.i64(b).op(I64.remS);
  } else if (name === "random") call();
  else {
    checkFuel();
    if (name === "hypot") {
      for (const [at, operand] of operands.entries()) {
        code.i32(0);
        emit
          .audited(operand)
          .box()
          .memory(I64.store, SCRATCH.cells + at * CELL_BYTES);
      }
      code.i32(0).i64(tagged(TAG.undefined)).i32(2).i32(SCRATCH.cells).metered(call).unbox();
    } else {
      for (const operand of operands) emit.audited(operand);
      if (name === "fmod") emitRemainder(code, call);
      else code.metered(call);
    }
    emit.countIfSubnormal();
  }
}
