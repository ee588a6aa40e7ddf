/**
 * JavaScript values and calls on a machine.
 *
 * A handle is the address of a value in the machine's memory, so it stays good in a copy of that memory.
 * Every handle made here is temporary, and freed by `releaseTemporaries` unless it is passed to `keep`.
 */

import { BYTES_PER_OP } from "../common/limits.ts";
import type { Point } from "../world/types.ts";
import { EVAL_AS_MODULE, FLOAT_BIAS, PROMISE, TAG, VALUE_BYTES } from "./layout.ts";
import type { CFunctions, Machine } from "./wasm-instance.ts";

export type Handle = number;

/** A script's exception on its way out through host code. It is no Error, whose stack would be wasted. */
export class Thrown {
  readonly value: Handle;

  constructor(value: Handle) {
    this.value = value;
  }
}

export interface VmAddresses {
  readonly runtime: number;
  readonly context: number;
  /** Room for the addresses of the arguments of one call, and for one value. */
  readonly scratch: number;
  readonly spareValue: Handle;
  readonly undefined: Handle;
}

export const SCRATCH_BYTES = 32;
const CANONICAL_NAN_HIGH_WORD = 0x7ff80000;
const { first: FIRST_TAG, int: INT_TAG, float: FLOAT_TAG } = TAG;
const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

export class Vm {
  readonly machine: Machine;
  readonly c: CFunctions;
  private readonly words: Int32Array;
  private readonly floats: Float64Array;
  readonly addresses: VmAddresses;
  private readonly temporaries: Handle[] = [];

  constructor(machine: Machine, addresses: VmAddresses) {
    this.machine = machine;
    this.c = machine.c;
    this.words = machine.words;
    this.floats = new Float64Array(machine.words.buffer);
    this.addresses = addresses;
  }

  temporary(handle: Handle): Handle {
    this.temporaries.push(handle);
    return handle;
  }

  /** The caller now owns the handle. */
  keep(handle: Handle): Handle {
    this.temporaries.splice(this.temporaries.lastIndexOf(handle), 1);
    return handle;
  }

  release(handle: Handle): void {
    this.c.QTS_FreeValuePointer(this.addresses.context, handle);
  }

  releaseTemporaries(): void {
    for (let handle = this.temporaries.pop(); handle; handle = this.temporaries.pop()) this.release(handle);
  }

  get hasTemporaries(): boolean {
    return this.temporaries.length > 0;
  }

  /** For when the memory that they were in has been replaced. */
  forgetTemporaries(): void {
    this.temporaries.length = 0;
  }

  tagOf(value: Handle): number {
    return this.words[(value >> 2) + 1] as number;
  }

  /** By address: two strings with the same text may differ, unless both are literals. */
  isSame(value: Handle, other: Handle): boolean {
    return this.machine.word(value) === this.machine.word(other) && this.tagOf(value) === this.tagOf(other);
  }

  /** NaN for anything but a number. No conversion is tried, so no script runs. */
  readNumber(value: Handle): number {
    const payload = this.words[value >> 2] as number;
    const tag = this.words[(value >> 2) + 1] as number;
    if (tag >= FIRST_TAG && tag < FLOAT_TAG) return tag === INT_TAG ? payload : Number.NaN;
    halves[0] = payload;
    halves[1] = tag + FLOAT_BIAS;
    return double[0] as number;
  }

  /** From two values side by side. */
  readPoint(first: Handle, point: Point): void {
    point.x = this.readNumber(first);
    point.y = this.readNumber(first + VALUE_BYTES);
  }

  writeTagged(value: Handle, tag: number, payload: number): void {
    this.words[value >> 2] = payload;
    this.words[(value >> 2) + 1] = tag;
  }

  /** Even a whole number, which no script can tell from an integer. */
  writeFloat(value: Handle, number: number): void {
    const { words } = this;
    this.floats[value >> 3] = number;
    words[(value >> 2) + 1] = (words[(value >> 2) + 1] as number) - FLOAT_BIAS;
    // Only one NaN is sure not to read as a tag.
    if (Number.isNaN(number)) this.writeTagged(value, CANONICAL_NAN_HIGH_WORD - FLOAT_BIAS, 0);
  }

  writePoint(first: Handle, { x, y }: Point): void {
    this.writeFloat(first, x);
    this.writeFloat(first + VALUE_BYTES, y);
  }

  /** As an integer if it is one, which makes it quicker as an index. */
  writeNumber(value: Handle, number: number): void {
    if (Object.is(number | 0, number)) this.writeTagged(value, INT_TAG, number);
    else this.writeFloat(value, number);
  }

  /** Empty for anything but a string. No conversion is tried, so no script runs. */
  readText(value: Handle): string {
    const tag = this.tagOf(value);
    if (tag !== TAG.string && tag !== TAG.rope) return "";
    const address = this.c.QTS_GetString(this.addresses.context, value);
    const text = this.machine.readText(address);
    this.c.QTS_FreeCString(this.addresses.context, address);
    this.machine.spend(Math.ceil((text.length * 8) / BYTES_PER_OP));
    return text;
  }

  newText(text: string): Handle {
    const address = this.machine.writeText(text);
    const handle = this.c.QTS_NewString(this.addresses.context, address);
    this.c.free(address);
    return this.temporary(handle);
  }

  newNumber(number: number): Handle {
    return this.temporary(this.c.QTS_NewFloat64(this.addresses.context, number));
  }

  private checked(result: Handle): Handle {
    this.temporary(result);
    if (this.tagOf(result) !== TAG.exception) return result;
    throw new Thrown(this.temporary(this.c.QTS_ResolveException(this.addresses.context, result)));
  }

  get(object: Handle, key: string): Handle {
    return this.checked(this.c.QTS_GetProp(this.addresses.context, object, this.newText(key)));
  }

  set(object: Handle, key: string, value: Handle): void {
    this.c.QTS_SetProp(this.addresses.context, object, this.newText(key), value);
  }

  call(fn: Handle, ...args: Handle[]): Handle {
    const { context, scratch } = this.addresses;
    for (const [index, argument] of args.entries()) this.machine.setWord(scratch + index * 4, argument);
    return this.checked(this.c.QTS_Call(context, fn, this.addresses.undefined, args.length, scratch));
  }

  /** Calls a method and then all the promise jobs that it started, which belong to the same call. Returns what it threw. */
  callAndSettle(method: Handle, self: Handle, argument: Handle): Thrown | undefined {
    const { runtime, context, scratch } = this.addresses;
    this.machine.setWord(scratch, argument);
    const result = this.c.QTS_Call(context, method, self, 1, scratch);
    if (this.tagOf(result) === TAG.undefined && !this.c.QTS_IsJobPending(runtime)) return void this.c.free(result);
    const settled = this.settle(result);
    return settled instanceof Thrown ? settled : undefined;
  }

  /** Returns the module's exports, or undefined when its top level awaits something that never comes. */
  evalModule(name: string, source: string): Handle | undefined {
    const code = this.machine.writeText(source);
    const file = this.machine.writeText(name);
    const result = this.c.QTS_Eval(this.addresses.context, code, this.machine.textBytes(code), file, 0, EVAL_AS_MODULE);
    this.c.free(code);
    this.c.free(file);
    const settled = this.settle(result);
    if (settled instanceof Thrown) throw settled;
    return settled;
  }

  private settle(result: Handle): Handle | Thrown | undefined {
    const { runtime, context, scratch } = this.addresses;
    const failed = this.tagOf(this.temporary(result)) === TAG.exception;
    // Taken first, since a job that throws would replace it.
    const exception = failed ? this.temporary(this.c.QTS_ResolveException(context, result)) : 0;
    while (this.c.QTS_IsJobPending(runtime) && this.machine.opsLeft() >= 0) {
      this.release(this.c.QTS_ExecutePendingJob(runtime, 1, scratch));
      this.machine.spend(1);
    }
    if (failed) return new Thrown(exception);
    const state = this.tagOf(result) === TAG.object ? this.c.QTS_PromiseState(context, result) : -1;
    if (state === PROMISE.pending) return undefined;
    if (state !== PROMISE.fulfilled && state !== PROMISE.rejected) return result;
    const value = this.temporary(this.c.QTS_PromiseResult(context, result));
    return state === PROMISE.rejected ? new Thrown(value) : value;
  }
}
