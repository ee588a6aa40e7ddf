/** What every emitted function can do: count fuel, ask the host, and move numbers in and out of QuickJS's NaN boxing. */

import { FUEL_SHIFT, type REQUEST, type Stop } from "../../common/program.ts";
import { FLOAT_BIAS, SCRATCH, TAG } from "../../quickjs/layout.ts";
import type { Id, Place } from "../ir.ts";
import { F64, I32, I64, OP, TYPE, type ValueType } from "../opcodes.ts";
import { LIBRARY } from "../operators.ts";
import { Code } from "./code.ts";

/**
 * All but the last are imported. `stop` is 0 while all is well, and otherwise 1 more than the index of a Stop. It is negated for an overrun that no loop
 * has yet been blamed for.
 */
export const GLOBAL = { ops: 0, firstId: 1, slotsAt: 2, countersAt: 3, stop: 4 } as const;
/** The value of `stop` once QuickJS has thrown. */
export const THROWN = 2 ** 31 - 1;
/** The imported functions. The module's own follow them. */
export const IMPORTS = ["request", ...Object.keys(LIBRARY)];

/** The type of a block that gives an index, a length and a stop. It follows the imports' types, and goes before the rest. */
export const MISSING_TYPE = IMPORTS.length;

/** The numbers that depend on the rest of the mod. */
export interface Linker {
  functionOf(id: Id): number;
  /** The first of a constant's cells. */
  cellOf(id: Id): number;
  placeOf(place: Place): number;
  stopOf(stop: Stop<Place>): number;
}

export const overrunAt = (place: Place): Stop<Place> => ({ place, error: "overrun", text: [""] });

/** A tag is a value's high word. */
export const tagged = (tag: number): number => tag * 2 ** 32;

export class Body extends Code {
  private readonly declared: ValueType[] = [];
  private readonly relocations: { readonly at: number; readonly resolve: (linker: Linker) => number }[] = [];
  /** Equal stops are made one object, which the linker then lists once. */
  private readonly stops = new Map<string, Stop<Place>>();
  readonly fuel: number;
  /** Each of these is in use only from one instruction to a few later, with no operand worked out in between. */
  readonly float: number;
  readonly otherFloat: number;
  readonly integer: number;
  readonly otherInteger: number;

  constructor(
    readonly parameters: readonly ValueType[],
    readonly results: readonly ValueType[],
  ) {
    super();
    this.fuel = this.declare("i64");
    [this.float, this.otherFloat] = [this.declare("f64"), this.declare("f64")];
    [this.integer, this.otherInteger] = [this.declare("i64"), this.declare("i64")];
  }

  declare(type: ValueType): number {
    return this.parameters.length + this.declared.push(type) - 1;
  }

  /** Leaves room for an instruction's immediate operand, which is known only when the module is linked. */
  relocated(resolve: (linker: Linker) => number): this {
    this.relocations.push({ at: this.length, resolve });
    return this;
  }

  /** Leaves the value that the global `stop` takes. */
  stopCode(given: Stop<Place>, sign: 1 | -1 = 1): this {
    const key = JSON.stringify(given);
    const stop = this.stops.get(key) ?? given;
    this.stops.set(key, stop);
    return this.byte(I32.const).relocated((linker) => sign * (1 + linker.stopOf(stop)));
  }

  /** The function as the code section has it. */
  link(linker: Linker): Uint8Array {
    const { bytes } = this;
    const whole = new Code();
    whole.list(this.declared, (type) => whole.byte(1).byte(TYPE[type]));
    let copied = 0;
    for (const { at, resolve } of this.relocations) {
      whole.appendPart(bytes, copied, at).leb(resolve(linker));
      copied = at;
    }
    return whole.appendPart(bytes, copied, bytes.length).byte(OP.end).bytes;
  }

  /** A load or a store at an offset that the linker works out. */
  relocatedMemory(opcode: number, offset: (linker: Linker) => number): this {
    return this.byte(opcode).byte(0).relocated(offset);
  }

  /** `amount` leaves an i64. */
  spend(amount: number | (() => unknown)): this {
    this.get(this.fuel);
    if (typeof amount === "number") this.i64(amount);
    else amount();
    return this.op(I64.sub).set(this.fuel);
  }

  /** Leaves whether the fuel has run out. */
  isSpent(): this {
    return this.get(this.fuel).i64(0).op(I64.ltS);
  }

  /** Leaves whether the fuel in this local is at least half of what the hook was allowed. */
  isEarly(fuel: number): this {
    return this.get(fuel)
      .i32(0)
      .memory(I64.load32U, SCRATCH.allowance)
      .i64(FUEL_SHIFT - 1)
      .op(I64.shl)
      .op(I64.geS);
  }

  /** Runs QuickJS's code or the host's, with the meter at the fuel's reading. The fuel must not have run out. */
  metered(emit: () => unknown): this {
    this.get(this.fuel).i64(FUEL_SHIFT).op(I64.shrS).op(I32.wrap).setGlobal(GLOBAL.ops);
    emit();
    this.getGlobal(GLOBAL.ops).op(I64.extendS).i64(FUEL_SHIFT).op(I64.shl);
    return this.get(this.fuel)
      .i64(2 ** FUEL_SHIFT - 1)
      .op(I64.and)
      .op(I64.or)
      .set(this.fuel);
  }

  /** Calls the trampoline, and leaves its result. `operands` leaves an i64 and two i32s. */
  request(kind: (typeof REQUEST)[keyof typeof REQUEST], operands: () => unknown): this {
    this.i32(0);
    operands();
    return this.getGlobal(GLOBAL.firstId).i32(kind).op(I32.sub).call(0);
  }

  /** Makes the double on the stack canonical. Any other NaN could be taken for a pointer once it is boxed. */
  canonical(): this {
    const { float } = this;
    return this.tee(float).f64(Number.NaN).get(float).get(float).op(F64.eq).op(OP.select);
  }

  /** From a double to a value. */
  box(): this {
    return this.canonical().op(I64.reinterpret).i64(tagged(FLOAT_BIAS)).op(I64.sub);
  }

  /** From a value, which must be a number, to a double. */
  unbox(): this {
    const { integer } = this;
    this.tee(integer)
      .i64(tagged(TAG.int + 1))
      .op(I64.ltU);
    return this.when(
      () => this.get(integer).op(I32.wrap).op(F64.fromI32),
      () => this.get(integer).i64(tagged(FLOAT_BIAS)).op(I64.add).op(F64.reinterpret),
      "f64",
    );
  }
}
