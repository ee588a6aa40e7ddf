/**
 * JavaScript values and calls on a machine.
 *
 * A handle is the address of a value in the machine's memory, so it stays good in a copy of that memory.
 * Every handle made here is temporary, and freed by `releaseTemporaries` unless it is passed to `keep`.
 */
import { BYTES_PER_OP } from "../limits.ts";
import { EVAL_AS_MODULE, FLOAT_BIAS, PROMISE, TAG, VALUE_BYTES } from "./layout.ts";
import type { CFunctions, Machine } from "./machine.ts";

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
  /** Room for the arguments of one call. */
  readonly scratch: number;
  readonly undefined: Handle;
}

export const SCRATCH_BYTES = 32;
const CANONICAL_NAN_HIGH_WORD = 0x7ff80000;
const double = new DataView(new ArrayBuffer(VALUE_BYTES));

export class Vm {
  readonly machine: Machine;
  readonly c: CFunctions;
  readonly addresses: VmAddresses;
  private readonly temporaries: Handle[] = [];

  constructor(machine: Machine, addresses: VmAddresses) {
    this.machine = machine;
    this.c = machine.c;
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

  /** For when the memory that they were in has been replaced. */
  forgetTemporaries(): void {
    this.temporaries.length = 0;
  }

  tagOf(value: Handle): number {
    return this.machine.word(value + 4);
  }

  /** NaN for anything but a number. No conversion is tried, so no script runs. */
  readNumber(value: Handle): number {
    const tag = this.tagOf(value);
    if (tag === TAG.int) return this.machine.word(value);
    if (tag >= TAG.first && tag < TAG.float) return Number.NaN;
    double.setInt32(0, tag + FLOAT_BIAS);
    double.setInt32(4, this.machine.word(value));
    return double.getFloat64(0);
  }

  writeTagged(value: Handle, tag: number, payload: number): void {
    this.machine.setWord(value, payload);
    this.machine.setWord(value + 4, tag);
  }

  writeNumber(value: Handle, number: number): void {
    if (Object.is(number | 0, number)) this.writeTagged(value, TAG.int, number);
    // Any other NaN would read as a tag.
    else if (Number.isNaN(number)) this.writeTagged(value, CANONICAL_NAN_HIGH_WORD - FLOAT_BIAS, 0);
    else {
      this.machine.view.setFloat64(value, number, true);
      this.machine.setWord(value + 4, this.tagOf(value) - FLOAT_BIAS);
    }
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

  /** Calls a method and then all the promise jobs that it started, which belong to the same call. */
  callAndSettle(method: Handle, self: Handle, argument: Handle): void {
    const { context, scratch } = this.addresses;
    this.machine.setWord(scratch, argument);
    this.settle(this.c.QTS_Call(context, method, self, 1, scratch));
  }

  /** Returns the module's exports, or undefined when its top level awaits something that never comes. */
  evalModule(name: string, source: string): Handle | undefined {
    const code = this.machine.writeText(source);
    const file = this.machine.writeText(name);
    const result = this.c.QTS_Eval(this.addresses.context, code, this.machine.textBytes(code), file, 0, EVAL_AS_MODULE);
    this.c.free(code);
    this.c.free(file);
    return this.settle(result);
  }

  private settle(result: Handle): Handle | undefined {
    const { runtime, context, scratch } = this.addresses;
    const failed = this.tagOf(this.temporary(result)) === TAG.exception;
    // Taken first, since a job that throws would replace it.
    const exception = failed ? this.temporary(this.c.QTS_ResolveException(context, result)) : 0;
    while (this.c.QTS_IsJobPending(runtime) && this.c.getOps() >= 0) {
      this.release(this.c.QTS_ExecutePendingJob(runtime, 1, scratch));
      this.machine.spend(1);
    }
    if (failed) throw new Thrown(exception);
    const state = this.tagOf(result) === TAG.object ? this.c.QTS_PromiseState(context, result) : -1;
    if (state === PROMISE.pending) return undefined;
    if (state !== PROMISE.fulfilled && state !== PROMISE.rejected) return result;
    const value = this.temporary(this.c.QTS_PromiseResult(context, result));
    if (state === PROMISE.rejected) throw new Thrown(value);
    return value;
  }
}
