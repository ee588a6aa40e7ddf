/**
 * What the rest of the runtime may do with QuickJS: make values, call functions, and manage ops and the heap.
 *
 * Every handle made here is temporary, and is freed by `releaseTemporaries` unless it is passed to `keep`.
 */

import { BYTES_PER_OP, MAX_OPS, STACK_BYTES } from "../common/limits.ts";
import { CallStack } from "./call-stack.ts";
import { type HeapUse, measureHeap } from "./heap.ts";
import type { MemoryImage } from "./image.ts";
import {
  C_FUNCTION,
  CLASS,
  EVAL_AS_MODULE,
  GC_THRESHOLD_OFFSET,
  HEAP_BASE,
  INTRINSICS,
  OBJECT,
  POLL_COUNTER_OFFSET,
  PROMISE,
  REJECTION_TRACKER,
  TAG,
  TRAMPOLINE,
  VALUE_BYTES,
  WITH_MAGIC,
} from "./layout.ts";
import { ObjectReader } from "./object-reader.ts";
import { createTemplate, type Template } from "./object-writer.ts";
import type { Handle, Values } from "./values.ts";
import type { ContextAddresses, HostCallbacks, WasmInstance } from "./wasm-instance.ts";

/** A script's exception on its way out through host code. It is not an Error, whose stack trace would be wasted. */
export class Thrown {
  constructor(readonly value: Handle) {}
}

/** An interned property key. */
export type Atom = number;

export const MAX_ARGUMENTS = 8;

const NEVER_COLLECT = -1;

export function createContext(wasm: WasmInstance): ContextAddresses {
  const { c } = wasm;
  wasm.allow(MAX_OPS);
  c.runConstructors();
  const runtime = c.QTS_NewRuntime();
  // QuickJS's own schedule cannot see buffer sizes, and would charge a collection to whichever hook was running.
  wasm.setWord(runtime + GC_THRESHOLD_OFFSET, NEVER_COLLECT);
  wasm.setWord(runtime + REJECTION_TRACKER.inRuntime, REJECTION_TRACKER.pointer);
  c.QTS_RuntimeSetMaxStackSize(runtime, STACK_BYTES);
  c.QTS_RuntimeEnableInterruptHandler(runtime);
  c.QTS_RuntimeEnableModuleLoader(runtime, 1);
  const context = c.QTS_NewContext(runtime, INTRINSICS);
  const [argumentList, spareValue] = [c.malloc(MAX_ARGUMENTS * 4), c.malloc(VALUE_BYTES)];
  return { runtime, context, argumentList, spareValue, undefined: c.QTS_GetUndefined() };
}

export class QuickJsApi {
  readonly meter: Pick<WasmInstance, "spend" | "opsLeft" | "allow">;
  readonly callStack: CallStack;
  readonly reader: ObjectReader;
  private readonly wasm: WasmInstance;
  private readonly c: WasmInstance["c"];
  private readonly values: Values;
  private readonly temporaries: Handle[] = [];

  constructor(
    wasm: WasmInstance,
    private readonly addresses: ContextAddresses,
  ) {
    this.meter = this.wasm = wasm;
    this.reader = new ObjectReader(wasm, addresses);
    this.callStack = wasm.pollListener = new CallStack(wasm, addresses, this.reader);
    this.c = wasm.c;
    this.values = wasm.values;
    wasm.c.setPollAddress(addresses.context + POLL_COUNTER_OFFSET);
  }

  /** Hands an owned handle over, to be released with the other temporaries. */
  temporary(handle: Handle): Handle {
    this.temporaries.push(handle);
    return handle;
  }

  /** Makes the caller the owner of a temporary handle. */
  keep(handle: Handle): Handle {
    this.temporaries.splice(this.temporaries.lastIndexOf(handle), 1);
    return handle;
  }

  /** Returns a second handle to the same value, which the caller owns. */
  duplicate(handle: Handle): Handle {
    return this.c.QTS_DupValuePointer(this.addresses.context, handle);
  }

  release(handle: Handle): void {
    this.c.QTS_FreeValuePointer(this.addresses.context, handle);
  }

  /** Returns what the first promise with no handler was rejected with, and forgets all such promises. */
  takeRejection(): Thrown | undefined {
    const { rejections } = this.wasm;
    if (rejections.size === 0) return undefined;
    const [first] = [...rejections].map((promise) => this.temporary(this.wasm.newHandle(TAG.object, promise)));
    rejections.clear();
    return new Thrown(this.temporary(this.c.QTS_PromiseResult(this.addresses.context, first as Handle)));
  }

  releaseTemporaries(): void {
    this.takeRejection();
    for (let handle = this.temporaries.pop(); handle; handle = this.temporaries.pop()) this.release(handle);
  }

  get hasTemporaries(): boolean {
    return this.temporaries.length > 0 || this.wasm.rejections.size > 0;
  }

  setHost(host: HostCallbacks): void {
    this.wasm.host = host;
  }

  save(): MemoryImage {
    return this.wasm.save();
  }

  restore(image: MemoryImage): void {
    this.wasm.restore(image);
    this.temporaries.length = 0;
  }

  isObject(value: Handle): boolean {
    return this.values.tagOf(value) === TAG.object;
  }

  /** Compares by address, so two strings with the same text are the same only if both are interned. */
  isSame(value: Handle, other: Handle): boolean {
    return this.wasm.word(value) === this.wasm.word(other) && this.values.tagOf(value) === this.values.tagOf(other);
  }

  /** Returns "" for anything but a string. No conversion is tried, so no script runs. */
  readText(value: Handle): string {
    const tag = this.values.tagOf(value);
    return tag === TAG.string || tag === TAG.rope ? this.textOf(value) : "";
  }

  /** QuickJS gives a few numbers one digit more than other engines do. */
  textOfNumber(number: number): string {
    this.values.writeNumber(TRAMPOLINE.result, number);
    return this.textOf(TRAMPOLINE.result);
  }

  private textOf(value: Handle): string {
    const address = this.c.QTS_GetString(this.addresses.context, value);
    const text = this.wasm.readText(address);
    this.c.QTS_FreeCString(this.addresses.context, address);
    this.wasm.spend(Math.ceil((text.length * 8) / BYTES_PER_OP));
    return text;
  }

  newText(text: string): Handle {
    const address = this.wasm.writeText(text);
    const handle = this.c.QTS_NewString(this.addresses.context, address);
    this.c.free(address);
    return this.temporary(handle);
  }

  newNumber(number: number): Handle {
    return this.temporary(this.c.QTS_NewFloat64(this.addresses.context, number));
  }

  newObject(): Handle {
    return this.temporary(this.c.QTS_NewObject(this.addresses.context));
  }

  globalObject(): Handle {
    return this.temporary(this.c.QTS_GetGlobalObject(this.addresses.context));
  }

  /** Returns an ArrayBuffer, and the address to give `bytesAt` for the host's view of the same bytes. */
  newSharedBuffer(length: number): [buffer: Handle, address: number] {
    const address = this.c.malloc(length);
    this.bytesAt(address, length).fill(0);
    return [this.temporary(this.c.QTS_NewArrayBuffer(this.addresses.context, address, length)), address];
  }

  bytesAt(address: number, length: number): Uint8Array<ArrayBuffer> {
    return this.wasm.bytes.subarray(address, address + length);
  }

  /**
   * Makes a function that calls `HostCallbacks.callFunction`, or another entry of the function table, with this id.
   * The library exports no way to make a function from a C pointer, so a plain object is rewritten as one.
   */
  newHostFunction(id: number, pointer: number = TRAMPOLINE.pointer): Handle {
    const { wasm } = this;
    const { context } = this.addresses;
    const handle = this.newObject();
    const object = wasm.word(handle);
    wasm.view.setUint16(object + OBJECT.class, CLASS.cFunction, true);
    wasm.setWord(object + C_FUNCTION.realm, context);
    // A function holds a counted reference to its realm.
    wasm.setWord(context, wasm.word(context) + 1);
    wasm.setWord(object + C_FUNCTION.pointer, pointer);
    wasm.view.setUint8(object + C_FUNCTION.length, 0);
    wasm.view.setUint8(object + C_FUNCTION.convention, WITH_MAGIC);
    wasm.view.setInt16(object + C_FUNCTION.magic, id, true);
    return handle;
  }

  /** The atom of an object's key, counting in the order in which its properties were added. */
  keyOf(object: Handle, index: number): Atom {
    return this.wasm.keyAt(this.wasm.word(this.wasm.word(object) + OBJECT.shape), index);
  }

  /** Lets an ObjectWriter make copies of this object, which must never be freed. */
  createTemplate(object: Handle, poolSize: number): Template {
    return createTemplate(this.wasm, object, poolSize);
  }

  private checked(result: Handle): Handle {
    this.temporary(result);
    if (this.values.tagOf(result) !== TAG.exception) return result;
    throw new Thrown(this.temporary(this.c.QTS_ResolveException(this.addresses.context, result)));
  }

  get(object: Handle, key: string): Handle {
    return this.checked(this.c.QTS_GetProp(this.addresses.context, object, this.newText(key)));
  }

  set(object: Handle, key: string, value: Handle): void {
    this.c.QTS_SetProp(this.addresses.context, object, this.newText(key), value);
  }

  /** An argument that is a string is passed as a JavaScript string. */
  call(fn: Handle, ...args: (Handle | string)[]): Handle {
    const { context, argumentList } = this.addresses;
    for (const [index, argument] of args.entries())
      this.wasm.setWord(argumentList + index * 4, typeof argument === "string" ? this.newText(argument) : argument);
    return this.checked(this.c.QTS_Call(context, fn, this.addresses.undefined, args.length, argumentList));
  }

  /** Calls a method, then runs every promise job that it started. Returns what the method threw or rejected with. */
  callAndSettle(method: Handle, self: Handle, argument: Handle): Thrown | undefined {
    const { runtime, context } = this.addresses;
    const isJobPending = this.c.callDirectly(runtime, context, method, self, argument);
    const tag = this.values.tagOf(TRAMPOLINE.result);
    if (tag === TAG.undefined && !isJobPending) return undefined;
    const settled = this.settle(this.wasm.newHandle(tag, this.wasm.word(TRAMPOLINE.result)));
    return settled instanceof Thrown ? settled : undefined;
  }

  /** Returns the module's exports, or undefined when its top level awaits a promise that never settles. */
  evalModule(name: string, source: string): Handle | undefined {
    const code = this.wasm.writeText(source);
    const file = this.wasm.writeText(name);
    const result = this.c.QTS_Eval(this.addresses.context, code, this.wasm.textBytes(code), file, 0, EVAL_AS_MODULE);
    this.c.free(code);
    this.c.free(file);
    const settled = this.settle(result);
    if (settled instanceof Thrown) throw settled;
    return settled;
  }

  private settle(result: Handle): Handle | Thrown | undefined {
    const { runtime, context, argumentList } = this.addresses;
    const failed = this.values.tagOf(this.temporary(result)) === TAG.exception;
    // The exception is taken before the jobs run, because a job that throws would replace it.
    const exception = failed ? this.temporary(this.c.QTS_ResolveException(context, result)) : 0;
    while (this.c.QTS_IsJobPending(runtime) && this.wasm.opsLeft() >= 0) {
      this.release(this.c.QTS_ExecutePendingJob(runtime, 1, argumentList));
      this.wasm.spend(1);
    }
    if (failed) return new Thrown(exception);
    const state = this.isObject(result) ? this.c.QTS_PromiseState(context, result) : -1;
    if (state === PROMISE.pending) return undefined;
    if (state !== PROMISE.fulfilled && state !== PROMISE.rejected) return result;
    const value = this.temporary(this.c.QTS_PromiseResult(context, result));
    return state === PROMISE.rejected ? new Thrown(value) : value;
  }

  /** An upper bound on the bytes in use, which costs nothing to read. */
  get heapHighWaterMark(): number {
    return this.wasm.heapEnd - HEAP_BASE;
  }

  measureHeap(): HeapUse {
    return measureHeap(this.wasm);
  }

  /** The library exports no call for this, but allocating an object past the threshold starts a collection. */
  collectCycles(): void {
    const threshold = this.addresses.runtime + GC_THRESHOLD_OFFSET;
    this.wasm.setWord(threshold, 0);
    this.newObject();
    this.wasm.setWord(threshold, NEVER_COLLECT);
  }
}
