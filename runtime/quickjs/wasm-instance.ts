/**
 * One WebAssembly instance of the metered QuickJS, with fixed memory.
 *
 * quickjs-emscripten's C interface is bound here, in place of using the library's loader, for two reasons. That
 * loader is asynchronous, and a match must be able to start a sandbox between two ticks. It also gives QuickJS
 * a clock, a time zone, an environment and a growing heap, none of which a mod may have.
 *
 * Between calls, all of an instance's state is in its memory, so any image can be restored into any instance.
 */

import { exportNames } from "virtual:sandbox-build";
import { assert } from "../common/assert.ts";
import { MAX_OPS, MEMORY_BYTES, STACK_MARGIN_BYTES } from "../common/limits.ts";

import type { MemoryImage } from "./image.ts";
import {
  type C_FUNCTIONS,
  HEAP_BASE,
  HEAP_END_ADDRESS,
  IMPORT,
  LIST_NEXT,
  PROGRAMS,
  PROPERTY_TYPE_SHIFT,
  REJECTION_TRACKER,
  SHAPE,
  STACK_FLOOR,
  STATIC_END,
  STRING,
  UNNAMED_EXPORTS,
  VALUE_BYTES,
} from "./layout.ts";
import { type Handle, Values } from "./values.ts";

type CFunctionName =
  (typeof C_FUNCTIONS)[number] | keyof typeof UNNAMED_EXPORTS | "getOps" | "setOps" | "setPollAddress" | "callDirectly";

/** Every argument and result is a number or an address. */
type CFunctions = Record<CFunctionName, (...args: number[]) => number>;

/** Everything that code inside an instance can ask of the host. */
export interface HostCallbacks {
  /** Called by the trampoline, which then takes ownership of the value at `TRAMPOLINE.result`. */
  callFunction(id: number, argumentCount: number, argumentsAddress: number): void;
  resolveImport(importer: string, specifier: string): string;
  readModule(name: string): string;
}

/** Valid in every copy of the boot image. */
export interface ContextAddresses {
  readonly runtime: number;
  readonly context: number;
  /** Room for the addresses of one call's arguments. */
  readonly argumentList: number;
  /** Room for one value. */
  readonly spareValue: Handle;
  readonly undefined: Handle;
}

/** Unwinds through QuickJS, where no script can catch it, because QuickJS is not safe to use once its heap is full. */
export class OutOfMemory extends Error {}

const WASM_PAGE_BYTES = 65_536;
/** The last call before the stack guard's floor can have a frame that reaches below it. */
const LOWEST_USED_ADDRESS = STACK_FLOOR - STACK_MARGIN_BYTES;
/** Far fewer arguments than any engine limits a call to. */
const MAX_SPREAD = 4096;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function detached(): never {
  throw new Error("No sandbox is using this wasm instance");
}

export const NO_HOST: HostCallbacks = { callFunction: detached, resolveImport: detached, readModule: detached };

export class WasmInstance {
  readonly c: CFunctions;
  /** What a program of compiled functions is linked to. */
  readonly shared: { memory: WebAssembly.Memory; table: WebAssembly.Table; ops: WebAssembly.Global };
  readonly buffer: ArrayBuffer;
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** The same memory. WebAssembly is little-endian, as is every computer that runs a browser. */
  readonly words: Int32Array;
  readonly view: DataView;
  readonly values: Values;
  host = NO_HOST;
  /** Told each time that QuickJS polls for an interrupt. */
  pollListener: { poll(opsLeft: number): void } | undefined;
  /** The rejected promises that have no handler, oldest first. Each is retained until the end of the attempt. */
  readonly rejections = new Set<number>();
  /** Ops that the host has charged during a host call. The trampoline takes them off the meter. */
  private owed = 0;

  constructor(module: WebAssembly.Module) {
    const pages = MEMORY_BYTES / WASM_PAGE_BYTES;
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.buffer = memory.buffer;
    this.bytes = new Uint8Array(memory.buffer);
    this.words = new Int32Array(memory.buffer);
    this.view = new DataView(memory.buffer);
    this.values = new Values(memory.buffer);

    const inert = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => 0]));
    const imports = { ...inert, ...this.liveImports(), [IMPORT.memory]: memory };
    const { exports } = new WebAssembly.Instance(module, { [IMPORT.namespace]: imports });
    const { table, ops } = PROGRAMS.exports;
    this.shared = { memory, table: exports[table] as WebAssembly.Table, ops: exports[ops] as WebAssembly.Global };
    const names = { ...UNNAMED_EXPORTS, ...exportNames };
    this.c = Object.fromEntries(Object.entries(names).map(([name, short]) => [name, exports[short]])) as CFunctions;
  }

  private liveImports(): WebAssembly.ModuleImports {
    const crash = (): never => {
      throw new Error("QuickJS aborted");
    };
    return {
      [IMPORT.abort]: crash,
      [IMPORT.assertFail]: crash,
      [IMPORT.exit]: crash,
      [IMPORT.growHeap]: (): never => {
        throw new OutOfMemory();
      },
      [IMPORT.environSizes]: (count: number, size: number): number => {
        this.setWord(count, 0);
        this.setWord(size, 0);
        return 0;
      },
      [IMPORT.shouldInterrupt]: (): number => {
        const left = this.opsLeft();
        this.pollListener?.poll(left);
        return left < 0 ? 1 : 0;
      },
      [IMPORT.callFunction]: (id: number, count: number, address: number, _: number, __: number): number => {
        if (id === REJECTION_TRACKER.id) return this.trackRejection(address, count !== 0);
        this.host.callFunction(id, count, address);
        const charge = Math.min(this.owed, MAX_OPS + 1);
        this.owed = 0;
        return charge;
      },
      [IMPORT.normalizeModule]: (_runtime: number, _context: number, importer: number, specifier: number): number =>
        this.writeText(this.host.resolveImport(this.readText(importer), this.readText(specifier))),
      [IMPORT.loadModule]: (_runtime: number, _context: number, name: number): number =>
        this.writeText(this.host.readModule(this.readText(name))),
    };
  }

  /** Whoever adds a handler holds the promise, so the reference that is given up here is never the last. */
  private trackRejection(promise: number, isHandled: boolean): number {
    if (!isHandled) {
      this.rejections.add(promise);
      this.setWord(promise, this.word(promise) + 1);
    } else if (this.rejections.delete(promise)) this.setWord(promise, this.word(promise) - 1);
    return 0;
  }

  word(address: number): number {
    return this.words[address >> 2] as number;
  }

  setWord(address: number, value: number): void {
    this.words[address >> 2] = value;
  }

  /** The atom of the key of a shape's property, or 0 if that is not a data property. */
  keyAt(shape: number, index: number): number {
    const property = shape + SHAPE.properties + index * SHAPE.propertyBytes;
    return this.word(property) >>> PROPERTY_TYPE_SHIFT === 0 ? this.word(property + SHAPE.atom) : 0;
  }

  /** Reads a `JSString`. A TextDecoder would replace lone surrogates. */
  stringAt(string: number, maxLength = Number.POSITIVE_INFINITY): string {
    const header = this.word(string + STRING.length);
    const length = Math.min(header & 0x7fffffff, maxLength);
    const units = new (header < 0 ? Uint16Array : Uint8Array)(this.buffer, string + STRING.characters, length);
    let text = "";
    for (let at = 0; at < length; at += MAX_SPREAD) text += String.fromCharCode(...units.subarray(at, at + MAX_SPREAD));
    return text;
  }

  /** The members of the circular list with this head, each of which has its link at the offset `link`. */
  membersOf(head: number, link: number): number[] {
    const members: number[] = [];
    for (let at = this.word(head + LIST_NEXT); at !== head; at = this.word(at + LIST_NEXT))
      assert(members.push(at - link) < MEMORY_BYTES / 8, "A list must lead back to its head");
    return members;
  }

  /** The handle takes over a reference that the caller owns. */
  newHandle(tag: number, payload: number): Handle {
    const handle = this.c.malloc(VALUE_BYTES);
    this.values.writeTagged(handle, tag, payload);
    return handle;
  }

  /** Copies text in as a C string, which the caller must free. */
  writeText(text: string): number {
    const encoded = encoder.encode(text);
    const address = this.c.malloc(encoded.length + 1);
    this.bytes.set(encoded, address);
    this.bytes[address + encoded.length] = 0;
    return address;
  }

  textBytes(address: number): number {
    return this.bytes.indexOf(0, address) - address;
  }

  readText(address: number): string {
    return decoder.decode(this.bytes.subarray(address, address + this.textBytes(address)));
  }

  /** Charges for work that the host did. A charge can take the meter to −1, but never far enough to trap. */
  spend(ops: number): void {
    this.owed += ops;
  }

  opsLeft(): number {
    const left = this.c.getOps();
    return left < 0 ? left : Math.max(left - this.owed, -1);
  }

  allow(ops: number): void {
    this.owed = 0;
    this.c.setOps(ops);
  }

  get heapEnd(): number {
    return this.word(HEAP_END_ADDRESS);
  }

  save(): MemoryImage {
    return { statics: this.bytes.slice(0, STATIC_END), heap: this.bytes.slice(HEAP_BASE, this.heapEnd) };
  }

  /** Wipes the previous sandbox's data first, so that no mod can read another's memory or depend on it. */
  restore({ statics, heap }: MemoryImage): void {
    this.bytes.fill(0, LOWEST_USED_ADDRESS, this.heapEnd);
    this.bytes.set(statics);
    this.bytes.set(heap, HEAP_BASE);
    this.c.setStackPointer(HEAP_BASE);
    this.rejections.clear();
  }
}
