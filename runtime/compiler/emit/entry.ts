/**
 * Emits the function that QuickJS calls, as a C function whose `magic` is a compiled function's index. It gets the
 * arguments into cells, calls that function, and turns its result or its stop into a value.
 */

import { COMPILED_STACK_BYTES } from "../../common/limits.ts";
import {
  CELL_BYTES,
  type CompiledFunction,
  type Constant,
  FUEL_SHIFT,
  REQUEST,
  STATE,
  type Type,
} from "../../common/program.ts";
import { SCRATCH, TAG, VALUE_BYTES } from "../../quickjs/layout.ts";
import type { Statement } from "../ir.ts";
import { F64, I32, I64, OP } from "../opcodes.ts";
import { Body, GLOBAL, IMPORTS, overrunAt, THROWN, tagged } from "./body.ts";
import type { Plan } from "./plan.ts";

const [COUNT, ARGUMENTS, MAGIC] = [2, 3, 4];
/** What QuickJS's call of a C function and this function's own work cost, in fuel. */
const ENTRY_PRICE = 48;

const isScalar = ({ kind }: Type): boolean => kind === "number" || kind === "boolean" || kind === "nothing";

class EntryEmitter extends Body {
  private readonly slots = this.declare("i32");
  private readonly word = this.declare("i32");
  private readonly start = this.declare("i64");
  private readonly stopped = {};

  constructor(
    private readonly constants: readonly Constant[],
    private readonly plans: readonly Plan[],
    private readonly isCounting: boolean,
  ) {
    super(["i32", "i64", "i32", "i32", "i32"], ["i64"]);
  }

  emitAll(functions: readonly CompiledFunction[]): this {
    const cases = functions.map(() => ({}));
    this.getGlobal(GLOBAL.slotsAt).memory(I32.load).set(this.slots).i32(0).setGlobal(GLOBAL.stop);
    this.open(OP.block, this.stopped);
    for (const name of cases.toReversed()) this.open(OP.block, name);
    this.get(MAGIC)
      .op(OP.brTable)
      .list(cases, (name) => this.leb(this.depthOf(name)))
      .leb(0);
    for (const [index, compiled] of functions.entries()) {
      this.end();
      this.enter(compiled, index);
      this.run(compiled, index);
    }
    this.end();
    this.reportStop();
    return this;
  }

  /** Copies a number or a boolean from the value at an offset from a local, or branches if it is not one. */
  private copyScalar({ kind }: Type, [base, offset]: readonly [number, number], cell: number, mismatch: object): void {
    this.get(base).memory(I32.load, offset + 4);
    if (kind === "boolean") {
      this.i32(TAG.boolean).op(I32.ne).branchIf(mismatch);
      this.i32(0).get(base).memory(I32.load, offset).memory(I32.store, cell);
      return;
    }
    this.tee(this.word)
      .i32(TAG.first)
      .op(I32.sub)
      .i32(TAG.float - TAG.first)
      .op(I32.ltU);
    this.get(this.word).i32(TAG.int).op(I32.ne).op(I32.and).branchIf(mismatch);
    this.i32(0).get(base).memory(I64.load, offset).unbox().memory(F64.store, cell);
  }

  private enter({ slot, parameters, constants: indices }: CompiledFunction, index: number): void {
    const constants = indices.map((at) => this.constants[at] as Constant);
    const [entered, needsHost] = [{}, {}];
    this.open(OP.block, entered);
    if ([...parameters, ...constants].every(({ type }) => isScalar(type))) {
      this.open(OP.block, needsHost)
        .get(this.slots)
        .memory(I32.load, (slot + 1) * VALUE_BYTES);
      this.i32(STATE.ready).op(I32.and).op(I32.eqz).branchIf(needsHost);
      this.get(COUNT).i32(parameters.length).op(I32.ltS).branchIf(needsHost);
      for (const [at, { type }] of parameters.entries())
        this.copyScalar(type, [ARGUMENTS, at * VALUE_BYTES], SCRATCH.cells + at * CELL_BYTES, needsHost);
      for (const { type, slot: held, cell } of constants)
        this.copyScalar(type, [this.slots, held * VALUE_BYTES], SCRATCH.constants + cell * CELL_BYTES, needsHost);
      this.branch(entered).end();
    }
    this.request(REQUEST.enter, () => this.i64(index).get(COUNT).get(ARGUMENTS)).tee(this.integer);
    this.i64(tagged(TAG.uninitialized))
      .op(I64.ne)
      .when(() => this.get(this.integer).op(OP.return));
    this.end();
  }

  private run({ result }: CompiledFunction, index: number): void {
    const { parameters, results, callGraph, statements } = this.plans[index] as Plan;
    const overrun = overrunAt((statements[0] as Statement).place);
    this.getGlobal(GLOBAL.ops).op(I64.extendS).i64(FUEL_SHIFT).op(I64.shl).tee(this.start).set(this.fuel);
    this.isSpent().when(() => this.stopCode(overrun, -1).setGlobal(GLOBAL.stop).branch(this.stopped));
    if (this.isCounting) this.i32(0).i32(1).memory(I32.store, SCRATCH.hasCounted);
    this.spend(ENTRY_PRICE).get(this.fuel).i32(COMPILED_STACK_BYTES);
    for (const [at, type] of parameters.slice(2).entries())
      this.i32(0).memory(type === "f64" ? F64.load : I32.load, SCRATCH.cells + at * CELL_BYTES);
    this.call(IMPORTS.length + index);

    // The numbers for a stop's message are in the cells, so a result goes there only if there is no stop.
    const parts = results.slice(1).map((type, at) => ({ type, local: this.resultLocal(type, at), at }));
    for (const { local } of parts.toReversed()) this.set(local);
    this.set(this.fuel).returnFuel().getGlobal(GLOBAL.stop).branchIf(this.stopped);
    const [{ local = 0 } = {}] = parts;
    if (callGraph.allocates || !isScalar(result)) {
      for (const part of parts)
        this.i32(0)
          .get(part.local)
          .memory(part.type === "f64" ? F64.store : I32.store, SCRATCH.cells + part.at * CELL_BYTES);
      this.request(REQUEST.leave, () => this.i64(index).i32(0).i32(0));
    } else if (result.kind === "number") this.boxNumber(local);
    else if (result.kind === "boolean") this.get(local).op(I64.extendU).i64(tagged(TAG.boolean)).op(I64.or);
    else this.i64(tagged(TAG.undefined));
    this.op(OP.return);
  }

  private readonly resultLocals = new Map<string, number>();

  private resultLocal(type: "i32" | "i64" | "f64", at: number): number {
    const local = this.resultLocals.get(type + at) ?? this.declare(type);
    this.resultLocals.set(type + at, local);
    return local;
  }

  /** The meter goes down to −1 and no further, but is never wound back, since a trap lies below. */
  private returnFuel(): this {
    this.getGlobal(GLOBAL.ops).i32(0).op(I32.geS);
    return this.when(() =>
      this.i32(-1)
        .get(this.fuel)
        .i64(FUEL_SHIFT)
        .op(I64.shrS)
        .op(I32.wrap)
        .isSpent()
        .op(OP.select)
        .setGlobal(GLOBAL.ops),
    );
  }

  /** A whole number is boxed as an integer, which QuickJS indexes with faster. Comparing bits rules out −0. */
  private boxNumber(local: number): void {
    this.get(local)
      .op(I32.truncSatS)
      .tee(this.word)
      .op(F64.fromI32)
      .op(I64.reinterpret)
      .get(local)
      .op(I64.reinterpret)
      .op(I64.eq);
    this.when(
      () => this.get(this.word).op(I64.extendU),
      () => this.get(local).box(),
      "i64",
    );
  }

  private reportStop(): void {
    const { word } = this;
    this.getGlobal(GLOBAL.stop)
      .tee(word)
      .i32(THROWN)
      .op(I32.eq)
      .when(() => this.i64(tagged(TAG.exception)).op(OP.return));
    this.request(REQUEST.stop, () => {
      this.get(word)
        .i32(1)
        .op(I32.sub)
        .get(word)
        .i32(-1)
        .op(I32.xor)
        .get(word)
        .i32(0)
        .op(I32.geS)
        .op(OP.select)
        .op(I64.extendU);
      this.get(word).i32(0).op(I32.geS).isEarly(this.start).op(I32.or).i32(0);
    });
  }
}

export function emitEntry(
  functions: readonly CompiledFunction[],
  constants: readonly Constant[],
  plans: readonly Plan[],
  isCounting: boolean,
): Body {
  return new EntryEmitter(constants, plans, isCounting).emitAll(functions);
}
