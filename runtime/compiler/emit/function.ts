/**
 * Emits one compiled function. It takes its fuel and the room left on the stack before its parameters, and returns its
 * fuel before its result. If it stops, it sets the global `stop` and returns zeros.
 *
 * Fuel is spent at the start of each *run* of statements that has no branch in it, and is checked in each pass of a
 * loop and before each call.
 */

import { ARRAY_KINDS, CELL_BYTES, REQUEST, type Stop } from "../../common/program.ts";
import { SCRATCH, TAG } from "../../quickjs/layout.ts";
import {
  type Action,
  type Expression,
  type Id,
  kindOf,
  type Label,
  type Local,
  type Place,
  type Statement,
} from "../ir.ts";
import { F64, I32, I64, OP } from "../opcodes.ts";
import { ELEMENTS, PRICE } from "../operators.ts";
import { Body, GLOBAL, IMPORTS, type Linker, MISSING_TYPE, overrunAt, THROWN, tagged } from "./body.ts";
import { type Access, ElementEmitter, type IfMissing } from "./elements.ts";
import { ExpressionEmitter } from "./expressions.ts";
import { emitLibraryCall } from "./library.ts";
import { typeOf } from "./locals.ts";
import { type Callee, type Plan, passedAs } from "./plan.ts";
import { priceOf } from "./prices.ts";
import { findScattered } from "./scatter.ts";

/**
 * Testing every number for being subnormal would double the time of all arithmetic. So a run that has slow arithmetic
 * is emitted twice, and one time in this many it takes the copy that tests, and pays for them all. A hash of the fuel
 * chooses, so the charge is the same on every machine.
 */
const AUDIT = { shift: 6, multiplier: 0x1f_3779_b97f_4a7d } as const;
const [FUEL_PARAMETER, ROOM_PARAMETER, FIRST_PARAMETER] = [0, 1, 2];

const CHARGED_AS_IT_RUNS = ["library", "allocate", "copy", "load", "store"];

const endsRun = ({ action }: Statement): boolean =>
  action.op === "load"
    ? action.label !== undefined
    : ["jump", "call", "allocate", "stop", "return"].includes(action.op);

class FunctionEmitter {
  private readonly code: Body;
  private readonly emit: ExpressionEmitter;
  private readonly elements: ElementEmitter;
  private readonly firstLocal: number;
  private readonly subnormals: number;
  private readonly fuelBefore: number;
  /** How many arrays had been made when the function began. */
  private readonly mark: number;
  private readonly exit = {};
  private readonly missing = {};
  /** The loops that are open. A stop leaves each by its handler. `start` holds the fuel with which the loop began. */
  private readonly loops: { readonly handler: object; readonly start: number; readonly place: Place }[] = [];
  private readonly starts: number[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly isCounting: boolean,
  ) {
    const { parameters, results, types } = plan;
    const code = new Body(parameters, results);
    this.code = code;
    this.fuelBefore = code.declare("i64");
    this.subnormals = code.declare("i32");
    this.mark = code.declare("i32");
    this.firstLocal = this.mark + 1;
    for (const type of types) code.declare(type);
    this.emit = new ExpressionEmitter(code, this.firstLocal);
    this.elements = new ElementEmitter(code, this.emit);
  }

  emitAll(): Body {
    const { code, plan } = this;
    findScattered(plan.statements, plan.callGraph.isCalled);
    code.get(FUEL_PARAMETER).set(code.fuel);
    if (plan.callGraph.allocates) code.i32(0).memory(I32.load, SCRATCH.allocated).set(this.mark);
    code.open(OP.block, this.exit).open(OP.block, this.missing, MISSING_TYPE);
    let run: Statement[] = [];
    for (const statement of plan.statements) {
      const { action } = statement;
      const isMarker = action.op === "block" || action.op === "loop" || action.op === "end";
      if (!isMarker) run.push(statement);
      if (!isMarker && !endsRun(statement)) continue;
      this.run(run);
      run = [];
      if (action.op === "block") code.open(OP.block, action.label);
      else if (action.op === "loop") this.openLoop(action.label, statement.place);
      else if (action.op === "end" && action.label.isLoop) this.closeLoop();
      else if (action.op === "end") code.end();
    }
    code.end().setGlobal(GLOBAL.stop).op(F64.fromI32);
    for (const cell of [1, 0])
      code
        .set(code.float)
        .i32(0)
        .get(code.float)
        .memory(F64.store, SCRATCH.cells + cell * CELL_BYTES);
    code.end().get(code.fuel);
    for (const type of code.results.slice(1)) code.zero(type);
    return code;
  }

  private get handler(): object {
    return this.loops.at(-1)?.handler ?? this.exit;
  }

  private checkFuel(place: Place): void {
    const { code } = this;
    code.isSpent().when(() => code.stopCode(overrunAt(place), -1).setGlobal(GLOBAL.stop).branch(this.handler));
  }

  private openLoop(label: object, place: Place): void {
    const { code, loops, starts } = this;
    const loop = { handler: {}, start: starts[loops.length] ?? code.declare("i64"), place };
    starts[loops.length] = loop.start;
    loops.push(loop);
    code.get(code.fuel).set(loop.start).open(OP.block, loop.handler).open(OP.loop, label);
    this.checkFuel(place);
  }

  /** An overrun is blamed on the innermost loop that has been running for half of the allowance, as in a script. */
  private closeLoop(): void {
    const { code } = this;
    const { start, place } = this.loops.pop() as (typeof this.loops)[number];
    code.end().end().getGlobal(GLOBAL.stop).i32(0).op(I32.ltS).isEarly(start).op(I32.and);
    code.when(() => code.stopCode(overrunAt(place)).setGlobal(GLOBAL.stop)).branch(this.handler);
  }

  private run(run: readonly Statement[]): void {
    const { code, emit, subnormals } = this;
    if (run.length === 0) return;
    const prices = run.map((statement) => priceOf(emit, statement));
    const price = prices.reduce((sum, part) => sum + part, 0);
    if (price > 0) code.spend(price);
    const { isCounting } = this;
    if (isCounting) for (const [at, { place }] of run.entries()) this.count(place, () => code.i64(prices[at] ?? 0));
    const emitRun = (): void => {
      for (const statement of run)
        if (isCounting && CHARGED_AS_IT_RUNS.includes(statement.action.op)) {
          code.get(code.fuel).set(this.fuelBefore);
          this.statement(statement);
          this.count(statement.place, () => code.get(this.fuelBefore).get(code.fuel).op(I64.sub));
        } else this.statement(statement);
    };
    const maySlow = ({ action, operands }: Statement): boolean =>
      (action.op === "library" && operands.length > 0) || operands.some(emit.maySlow);
    if (!run.some(maySlow)) {
      emitRun();
      return;
    }
    code
      .get(code.fuel)
      .get(code.fuel)
      .op(I64.mul)
      .i64(AUDIT.multiplier)
      .op(I64.mul)
      .i64(64 - AUDIT.shift)
      .op(I64.shrU)
      .op(I32.wrap);
    code.when(emitRun, () => {
      emit.audit = subnormals;
      emitRun();
      if (!endsRun(run.at(-1) as Statement)) this.payForSubnormals();
      emit.audit = undefined;
    });
    // Both copies have returned, which the validator cannot see.
    if (run.at(-1)?.action.op === "return") code.op(OP.unreachable);
  }

  /** Goes before anything that may leave the run. */
  private payForSubnormals(): void {
    const { code } = this;
    const { audit } = this.emit;
    if (audit === undefined) return;
    code
      .spend(() =>
        code
          .get(audit)
          .op(I64.extendU)
          .i64(PRICE.subnormal << AUDIT.shift)
          .op(I64.mul),
      )
      .i32(0)
      .set(audit);
  }

  private count(place: Place, emitFuel: () => Body): void {
    const { code } = this;
    const counter = (linker: Linker): number => linker.placeOf(place) * CELL_BYTES;
    code.getGlobal(GLOBAL.countersAt).getGlobal(GLOBAL.countersAt).relocatedMemory(I64.load, counter);
    emitFuel().op(I64.add).relocatedMemory(I64.store, counter);
  }

  private setLocal(local: Local): void {
    this.code.set(this.firstLocal + local.index);
  }

  /** Only this kind of statement sets a local that has a shadow. */
  private set(local: Local, value: Expression): void {
    const { code, emit } = this;
    const { shadow } = local;
    const isCheap = shadow && emit.priceOfWrapping(value) === 0;
    if (isCheap) emit.i32(value);
    emit.as(typeOf(local), value);
    this.setLocal(local);
    if (!shadow) return;
    if (!isCheap) {
      code.get(this.firstLocal + local.index);
      emit.wrap();
    }
    this.setLocal(shadow);
  }

  private pass(operands: readonly Expression[]): void {
    for (const operand of operands) this.emit.as(passedAs(kindOf(operand)), operand);
  }

  private readCells(locals: readonly Local[], address: (linker: Linker) => number): void {
    for (const [at, local] of locals.entries()) {
      this.code
        .i32(0)
        .relocatedMemory(local.kind === "number" ? F64.load : I32.load, (linker) => address(linker) + at * CELL_BYTES);
      this.setLocal(local);
    }
  }

  private writeCells(operands: readonly Expression[]): void {
    for (const [at, operand] of operands.entries()) {
      this.code.i32(0);
      this.pass([operand]);
      this.code.memory(kindOf(operand) === "number" ? F64.store : I32.store, SCRATCH.cells + at * CELL_BYTES);
    }
  }

  private stop(stop: Stop<Place>): void {
    this.code.stopCode(stop).setGlobal(GLOBAL.stop).branch(this.exit);
  }

  private statement(statement: Statement): void {
    const { code, elements } = this;
    const { action, operands, results } = statement;
    if (action.op === "set") this.set(results[0] as Local, operands[0] as Expression);
    else if (action.op === "load") this.load(action, statement);
    else if (action.op === "store")
      elements.store(action.array, operands as Access, operands[4] as Expression, this.stopFor(action.stop, operands));
    else if (action.op === "jump") this.jump(action.label, operands[0]);
    else if (action.op === "library") {
      emitLibraryCall(code, this.emit, action.name, statement, () => this.checkFuel(statement.place));
      this.setLocal(results[0] as Local);
    } else if (action.op === "call") this.call(action.callee, statement);
    else if (action.op === "allocate") this.allocate(ARRAY_KINDS.indexOf(action.array), statement);
    else if (action.op === "copy") elements.copy(action.array, operands, () => this.stop(action.stop));
    else if (action.op === "input") this.input(action.constant, results);
    else if (action.op === "stop") {
      this.writeCells(operands);
      this.stop(action.stop);
    } else {
      this.payForSubnormals();
      code.get(code.fuel);
      this.pass(operands);
      code.op(OP.return);
    }
  }

  private input(constant: Id | undefined, locals: readonly Local[]): void {
    if (constant !== undefined)
      this.readCells(locals, (linker) => SCRATCH.constants + linker.cellOf(constant) * CELL_BYTES);
    else
      for (const [at, { index }] of locals.entries()) this.code.get(FIRST_PARAMETER + at).set(this.firstLocal + index);
  }

  private jump(label: Label, condition?: Expression): void {
    if (condition) this.emit.i32(condition);
    this.payForSubnormals();
    if (condition) this.code.branchIf(label);
    else this.code.branch(label);
  }

  private stopFor(stop: Stop<Place>, [, , length]: readonly Expression[]): IfMissing {
    return (emitIndex) => {
      emitIndex();
      this.emit
        .i32(length as Expression)
        .stopCode(stop)
        .branch(this.missing);
    };
  }

  private load({ label, array, stop }: Action & { op: "load" }, { operands, results }: Statement): void {
    const result = results[0] as Local;
    this.elements.load(array, operands as Access, label ? () => this.jump(label) : this.stopFor(stop, operands));
    if (!result.range && ELEMENTS[array].range) this.code.op(F64.fromI64);
    this.setLocal(result);
    if (label) this.payForSubnormals();
  }

  private call(callee: Id, statement: Statement): void {
    const { code } = this;
    const { operands, results, place } = statement;
    const { frameBytes, allocates } = this.plan.callGraph.callees[callee] as Callee;
    this.payForSubnormals();
    this.checkFuel(place);
    code.get(ROOM_PARAMETER).i32(frameBytes).op(I32.ltS);
    code.when(() => this.stop({ place, error: "InternalError", text: ["stack overflow"] }));
    code.get(code.fuel).get(ROOM_PARAMETER).i32(frameBytes).op(I32.sub);
    this.pass(operands);
    code.byte(OP.call).relocated((linker) => IMPORTS.length + linker.functionOf(callee));
    for (const local of results.toReversed()) this.setLocal(local);
    code.set(code.fuel).getGlobal(GLOBAL.stop).branchIf(this.handler);
    this.payForSubnormals();
    if (allocates) this.sweep(statement, []);
  }

  /** Frees the arrays that this call has made and that no local refers to, as QuickJS's reference counts would. */
  private sweep(statement: Statement, unset: readonly Local[]): void {
    const { code } = this;
    const held = this.plan.references.get(statement)?.filter((local) => !unset.includes(local)) ?? [];
    this.checkFuel(statement.place);
    this.writeCells(held.map((local) => ({ op: "get", local })));
    code.metered(() => code.request(REQUEST.sweep, () => code.i64(0).get(this.mark).i32(held.length)).op(OP.drop));
  }

  private allocate(kind: number, statement: Statement): void {
    const { code } = this;
    const { operands, results, place } = statement;
    if (this.loops.length > 0) this.sweep(statement, results);
    this.writeCells(operands);
    this.payForSubnormals();
    this.checkFuel(place);
    code.metered(() => code.request(REQUEST.allocate, () => code.i64(0).i32(kind).i32(0)).set(code.otherInteger));
    this.checkFuel(place);
    code
      .get(code.otherInteger)
      .i64(tagged(TAG.uninitialized))
      .op(I64.ne)
      .when(() => code.i32(THROWN).setGlobal(GLOBAL.stop).branch(this.exit));
    this.readCells(results, () => SCRATCH.cells);
  }
}

/** The code that was last emitted for each function, and all that it depends on besides the function's own IR. */
const emitted = new WeakMap<readonly Statement[], { readonly key: string; readonly body: Body }>();

export function emitFunction(plan: Plan, isCounting: boolean): Body {
  const key = JSON.stringify([plan.callGraph, isCounting]);
  const last = emitted.get(plan.statements);
  const body = last?.key === key ? last.body : new FunctionEmitter(plan, isCounting).emitAll();
  emitted.set(plan.statements, { key, body });
  return body;
}
