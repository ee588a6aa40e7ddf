/** Emits every access to an array. Each is checked against the length that the host gave, and nothing else touches the heap. */

import type { ArrayKind } from "../../common/program.ts";
import type { Expression } from "../ir.ts";
import { F32, F64, I32, I64, OP } from "../opcodes.ts";
import { ELEMENTS, INT32, PRICE } from "../operators.ts";
import type { Body } from "./body.ts";
import type { ExpressionEmitter } from "./expressions.ts";
import { isScattered } from "./scatter.ts";

/** Adding this to a whole number that is not negative leaves that number in the low bits of the sum. */
const SHIFTER = 2 ** 52;
const SHIFTER_BITS = 0x433 * 2 ** 52;

type ArrayParts = readonly [object: Expression, elements: Expression, length: Expression];
export type Access = readonly [...ArrayParts, index: Expression];

/** Emits a branch away from an element that is not there. It is given a way to emit the index. */
export type IfMissing = (emitIndex: () => Body) => void;

export class ElementEmitter {
  constructor(
    private readonly code: Body,
    private readonly emit: ExpressionEmitter,
  ) {}

  /** Leaves an element's address. */
  private address(array: ArrayKind, [, elements, length, index]: Access, missing: IfMissing): void {
    const { code, emit } = this;
    const { float, otherFloat, integer } = code;
    const { shift } = ELEMENTS[array];
    if (index.op !== "constant") {
      const wait = isScattered(index) ? PRICE.scattered : PRICE.steady;
      code.get(code.fuel);
      emit
        .i32(length)
        .i32(wait.shift - shift)
        .op(I32.shrU);
      if (wait.fuel > 1) code.i32(wait.fuel).op(I32.mul);
      code.op(I64.extendU).op(I64.sub).set(code.fuel);
    }
    if (emit.rangeOf(index)) {
      emit.i64(index).tee(integer);
      emit.i32(length).op(I64.extendU).op(I64.geU);
      code.when(() => missing(() => code.get(integer).op(F64.fromI64)));
    } else {
      const [found, notFound] = [{}, {}];
      code.open(OP.block, found).open(OP.block, notFound);
      emit.f64(index).tee(float).f64(SHIFTER).op(F64.add).tee(otherFloat).f64(SHIFTER).op(F64.sub);
      code.get(float).op(F64.ne).branchIf(notFound);
      code.get(otherFloat).op(I64.reinterpret).i64(SHIFTER_BITS).op(I64.sub).tee(integer);
      emit.i32(length).op(I64.extendU).op(I64.ltU).branchIf(found).end();
      missing(() => code.get(float));
      code.end();
    }
    emit.i32(elements).get(integer).op(I32.wrap).i32(shift).op(I32.shl).op(I32.add);
  }

  /** Leaves an i64 if the elements have a range, and otherwise a double. */
  load(array: ArrayKind, access: Access, missing: IfMissing): void {
    const { code } = this;
    this.address(array, access, missing);
    code.memory(ELEMENTS[array].load);
    if (array === "Array") code.unbox();
    else if (array === "Float32Array") code.op(F64.promote);
  }

  store(array: ArrayKind, access: Access, value: Expression, missing: IfMissing): void {
    const { code, emit } = this;
    const range = emit.rangeOf(value);
    this.address(array, access, missing);
    if (array === "Uint8ClampedArray") emit.f64(value).f64(255).op(F64.min).op(F64.nearest).op(I32.truncSatU);
    else if (ELEMENTS[array].range) emit.i32(value);
    // The host has checked that the old element is a number, so it needs no release. An integer's tag is 0.
    else if (array === "Array" && range && range.low >= INT32.low && range.high <= INT32.high)
      emit.i32(value).op(I64.extendU);
    else if (array === "Array") emit.f64(value).box();
    else if (range || value.op === "constant") emit.f64(value);
    else emit.f64(value).canonical();
    if (array === "Float32Array") code.op(F32.demote);
    code.memory(ELEMENTS[array].store);
  }

  /** Copies a whole array to an offset in another of the same kind. The two may overlap. */
  copy(array: ArrayKind, operands: readonly Expression[], tooLong: () => unknown): void {
    const { code, emit } = this;
    const { shift } = ELEMENTS[array];
    const [, to, room, , from, length, offset] = operands as readonly [...ArrayParts, ...Access];
    emit.f64(offset).tee(code.float).f64(0).op(F64.ge).get(code.float);
    emit.i32(room);
    emit.i32(length).op(I32.sub).op(F64.fromI32).op(F64.le).op(I32.and).op(I32.eqz).when(tooLong);
    emit.i32(to).get(code.float).op(I32.truncSatU).i32(shift).op(I32.shl).op(I32.add);
    emit.i32(from);
    emit.i32(length).i32(shift).op(I32.shl).op(OP.memoryCopy).byte(0).byte(0);
    code.spend(() => emit.i32(length).i32(shift).op(I32.shl).i32(PRICE.copyShift).op(I32.shrU).op(I64.extendU));
  }
}
