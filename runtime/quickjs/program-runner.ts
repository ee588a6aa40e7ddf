/**
 * Links the programs of compiled functions to one wasm instance, and answers their requests.
 *
 * To QuickJS a compiled function is a C function. One that takes and returns only numbers and booleans runs without
 * the host. Any other asks the host to `enter`, which writes its arguments to cells, and later to `leave`.
 */

import { fromBase64 } from "../common/bytes.ts";
import {
  ARRAY_KINDS,
  type CompiledFunction,
  type Constant,
  describeType,
  FUEL_SHIFT,
  type Input,
  type Program,
  REQUEST,
  SLOT,
  STATE,
  type Stop,
} from "../common/program.ts";
import type { QuickJsApi } from "./api.ts";
import {
  ARRAY,
  MATH_POINTERS,
  POLL_COUNTER_OFFSET,
  PROGRAMS,
  REJECTION_TRACKER,
  SCRATCH,
  TAG,
  TRAMPOLINE,
  VALUE_BYTES,
} from "./layout.ts";
import type { ProgramValues } from "./program-values.ts";
import type { Handle } from "./values.ts";
import type { ContextAddresses, WasmInstance } from "./wasm-instance.ts";

export interface ProgramHost {
  readonly random: { next(): number };
  readonly output: { log(level: "warn", text: string): void };
}

/** The ids of requests count down from here, with one for each request of each program. */
const FIRST_ID = REJECTION_TRACKER.id - 1;
const REQUESTS = Object.keys(REQUEST).length;
export const isRequest = (id: number): boolean => id <= FIRST_ID;

const REQUEST_OPS = 8;
/** The most that an array of numbers can hold before its size in bytes overflows, which is far more than the heap. */
const MAX_LENGTH = 1 << 27;
const MAX_CACHED_MODULES = 64;
/** By their bytes, least recently used first. An engine keeps the machine code that it has optimised with the module. */
const modules = new Map<string, WebAssembly.Module>();

function moduleOf({ wasmBase64 }: Program): WebAssembly.Module {
  let module = modules.get(wasmBase64);
  if (!module) {
    module = new WebAssembly.Module(fromBase64(wasmBase64));
  }
  modules.delete(wasmBase64);
  modules.set(wasmBase64, module);
  if (modules.size > MAX_CACHED_MODULES) modules.delete(modules.keys().next().value as string);
  return module;
}

export class ProgramRunner {
  private programs: readonly Program[] = [];
  private host: ProgramHost | undefined;
  /** The entry function of each module's instance, by the program's position among those linked. */
  private readonly entries = new WeakMap<WebAssembly.Module, unknown[]>();
  /** The arrays that the running call has made, oldest first. */
  private readonly allocated: Handle[] = [];

  constructor(
    private readonly wasm: WasmInstance,
    private readonly api: QuickJsApi,
    private readonly addresses: ContextAddresses,
    private readonly cells: ProgramValues,
  ) {}

  link(programs: readonly Program[], host: ProgramHost): void {
    const { table } = this.wasm.shared;
    [this.programs, this.host, this.allocated.length] = [programs, host, 0];
    this.wasm.setWord(SCRATCH.allocated, 0);
    this.wasm.setWord(SCRATCH.hasCounted, 0);
    table.grow(Math.max(0, PROGRAMS.pointer + programs.length - table.length));
    for (const [index, program] of programs.entries()) {
      const module = moduleOf(program);
      const entries = this.entries.get(module) ?? [];
      entries[index] ??= this.instantiate(module, index);
      this.entries.set(module, entries);
      table.set(PROGRAMS.pointer + index, entries[index]);
      if (program.isCounting) this.countersOf(index).fill(0n);
    }
  }

  private instantiate(module: WebAssembly.Module, index: number): unknown {
    const { memory, table, ops } = this.wasm.shared;
    const math = Object.fromEntries(Object.entries(MATH_POINTERS).map(([name, at]) => [name, table.get(at)]));
    const host = {
      memory,
      ops,
      request: table.get(TRAMPOLINE.pointer),
      firstId: FIRST_ID - index * REQUESTS,
      slotsAt: PROGRAMS.slots + 4 * index,
      countersAt: SCRATCH.counters + index * SCRATCH.counterBytes,
    };
    const random = (): number => (this.host as ProgramHost).random.next();
    return new WebAssembly.Instance(module, { host, math: { ...math, random } }).exports.entry;
  }

  /** Takes over an array that no mod can reach, and whose length never changes, as a program's slots. */
  adoptSlots(index: number, array: Handle): void {
    const { wasm } = this;
    wasm.setWord(PROGRAMS.slots + 4 * index, wasm.word(wasm.word(this.api.keep(array)) + ARRAY.values));
  }

  newFunction(index: number, position: number): Handle {
    return this.api.newHostFunction(position, PROGRAMS.pointer + index);
  }

  private countersOf(index: number): BigInt64Array {
    const address = SCRATCH.counters + index * SCRATCH.counterBytes;
    return new BigInt64Array(this.wasm.buffer, address, this.programs[index]?.places.length);
  }

  /** Reports the ops that each place has spent since the last call. */
  takeCounts(report: (place: string, ops: number) => void): void {
    if (this.wasm.word(SCRATCH.hasCounted) === 0) return;
    this.wasm.setWord(SCRATCH.hasCounted, 0);
    for (const [index, { places, isCounting }] of this.programs.entries()) {
      const counters = isCounting ? this.countersOf(index) : new BigInt64Array();
      counters.forEach(
        (fuel, at) => void (fuel > 0n && report(places[at] as string, Number(fuel) / (1 << FUEL_SHIFT))),
      );
      counters.fill(0n);
    }
  }

  /**
   * The trampoline's `this` holds a function's or a stop's index. The result is uninitialised if the call should go on,
   * and is otherwise what the call returns or throws.
   */
  answer(id: number, first: number, second: number): void {
    const { wasm, cells } = this;
    const index = Math.floor((FIRST_ID - id) / REQUESTS);
    const request = (FIRST_ID - id) % REQUESTS;
    const program = this.programs[index] as Program;
    const position = wasm.word(TRAMPOLINE.self);
    wasm.spend(REQUEST_OPS);
    wasm.values.writeTagged(TRAMPOLINE.result, TAG.uninitialized, 0);
    cells.slots = wasm.word(PROGRAMS.slots + 4 * index);
    cells.cell = SCRATCH.cells;
    if (request === REQUEST.allocate) this.allocate(first);
    else if (request === REQUEST.sweep) this.sweep(first, second);
    else if (request === REQUEST.stop) this.stop(program, position, first !== 0);
    else {
      const compiled = program.functions[position] as CompiledFunction;
      if (request === REQUEST.enter) this.enter(program, compiled, first, second);
      else {
        cells.take(TRAMPOLINE.result, compiled.result);
        this.sweep(0, 0);
      }
    }
  }

  private enter(program: Program, compiled: CompiledFunction, count: number, address: number): void {
    const { wasm, cells } = this;
    const state = cells.slot(compiled.slot + 1);
    const isFilled = (slot: number): boolean => wasm.values.tagOf(cells.slot(slot)) !== TAG.symbol;
    // Until the top level has reached a constant, only the interpreter can tell whether this call throws for lack of it.
    const isReady = (wasm.word(state) & STATE.ready) !== 0 || compiled.needs.every(isFilled);
    const mismatch = isReady ? this.putInputs(program, compiled, count, address) : undefined;
    if (isReady && !mismatch) {
      wasm.setWord(state, wasm.word(state) | STATE.ready);
      return;
    }
    if (mismatch && (wasm.word(state) & STATE.warned) === 0) {
      wasm.setWord(state, wasm.word(state) | STATE.warned);
      this.host?.output.log(
        "warn",
        `${compiled.place}: ${compiled.name} ran uncompiled, because ${mismatch.name} was not a plain ${describeType(mismatch.type)}.`,
      );
    }
    const given = Math.min(count, compiled.parameters.length);
    const handles = Array.from({ length: given }, (_, index) => address + index * VALUE_BYTES);
    this.reply(this.call(compiled.slot, handles));
  }

  /** Returns the first parameter or constant whose value is not of its type. */
  private putInputs(program: Program, compiled: CompiledFunction, count: number, address: number): Input | undefined {
    const { cells } = this;
    const { parameters } = compiled;
    for (let index = 0; index < parameters.length; index++) {
      const parameter = parameters[index] as Input;
      const value = index < count ? address + index * VALUE_BYTES : this.addresses.undefined;
      const { type, otherwise } = parameter;
      if (otherwise === undefined || this.wasm.values.tagOf(value) !== TAG.undefined) {
        if (!cells.put(value, type)) return parameter;
      } else if (type.kind === "number") cells.putNumber(Number(otherwise));
      else cells.putWord(Number(otherwise));
    }
    for (const index of compiled.constants) {
      const constant = program.constants[index] as Constant;
      cells.cell = SCRATCH.constants + constant.cell * VALUE_BYTES;
      if (!cells.put(cells.slot(constant.slot), constant.type)) return constant;
    }
    return undefined;
  }

  /** Calls the function in a slot. The caller owns the result, which may be an exception. */
  private call(slot: number, handles: readonly Handle[]): Handle {
    const { wasm, addresses } = this;
    for (const [index, handle] of handles.entries()) wasm.setWord(SCRATCH.cells + 4 * index, handle);
    return wasm.c.QTS_Call(
      addresses.context,
      this.cells.slot(slot),
      addresses.undefined,
      handles.length,
      SCRATCH.cells,
    );
  }

  private reply(value: Handle): void {
    const { wasm } = this;
    wasm.values.writeTagged(TRAMPOLINE.result, wasm.values.tagOf(value), wasm.word(value));
    wasm.c.free(value);
  }

  /** The first cell holds the length, which compiled code has checked. The array's parts are written in its place. */
  private allocate(kind: number): void {
    const { wasm, cells } = this;
    const length = Math.min(cells.takeNumber(), MAX_LENGTH);
    const array =
      ARRAY_KINDS[kind] === "Array" ? wasm.newHandle(TAG.object, cells.newArray(length)) : this.newTyped(kind, length);
    if (wasm.values.tagOf(array) === TAG.exception) {
      this.sweep(0, 0);
      this.reply(array);
      return;
    }
    const object = wasm.word(array);
    cells.cell = SCRATCH.cells;
    for (const part of [object, wasm.word(object + ARRAY.values), wasm.word(object + ARRAY.count)]) cells.putWord(part);
    wasm.setWord(SCRATCH.allocated, this.allocated.push(array));
    wasm.values.writeTagged(TRAMPOLINE.result, TAG.uninitialized, 0);
  }

  private newTyped(kind: number, length: number): Handle {
    const [first, second] = [SCRATCH.cells + 2 * VALUE_BYTES, SCRATCH.cells + 3 * VALUE_BYTES];
    this.wasm.values.writeNumber(first, kind);
    this.wasm.values.writeNumber(second, length);
    return this.call(SLOT.newArray, [first, second]);
  }

  /** Frees the arrays from the `first` on, except those whose addresses are in the first `count` cells. */
  private sweep(first: number, count: number): void {
    const { wasm, allocated } = this;
    if (allocated.length === first) return;
    const held = new Set(Array.from({ length: count }, () => this.cells.takeWord()));
    wasm.spend(count + allocated.length - first);
    for (const array of allocated.splice(first))
      if (held.has(wasm.word(array))) allocated.push(array);
      else this.api.release(array);
    wasm.setWord(SCRATCH.allocated, allocated.length);
  }

  /** @param isBlamed False for an overrun in a call that was short, which is then laid to a script's loop. */
  private stop({ stops, places }: Program, position: number, isBlamed: boolean): void {
    const { wasm, api, cells } = this;
    const { place, error, text } = stops[position] as Stop;
    const message = text.reduce((before, piece) => `${before}${api.textOfNumber(cells.takeNumber())}${piece}`);
    if (error === "overrun") {
      const { callStack } = api;
      if (isBlamed) callStack.overrunTrace = `    at ${places[place]}\n${callStack.trace()}`;
      // The call below then meets QuickJS's interrupt at once, which no script can catch.
      wasm.setWord(this.addresses.context + POLL_COUNTER_OFFSET, 0);
    }
    this.sweep(0, 0);
    const handles = [places[place] as string, error, message].map((part) => api.keep(api.newText(part)));
    const thrown = this.call(SLOT.raise, handles);
    for (const handle of handles) api.release(handle);
    this.reply(thrown);
  }
}
