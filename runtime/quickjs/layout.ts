/**
 * What the host knows of the insides of one exact build of QuickJS. The build is pinned, and
 * `tests/runtime/quickjs/layout.test.ts` has a test for each of these that fails if an upgrade moves it.
 */

/** The minified names of the module's imports. Those not listed are clocks, timers and files. */
export const IMPORT = {
  namespace: "a",
  memory: "a",
  assertFail: "b",
  environGet: "e",
  environSizes: "f",
  normalizeModule: "g",
  loadModule: "h",
  shouldInterrupt: "i",
  growHeap: "k",
  abort: "q",
  exit: "r",
  callFunction: "s",
} as const;

/** The minified names of the exports that the library's own loader does not name. */
export const UNNAMED_EXPORTS = { runConstructors: "u", setStackPointer: "Ma" } as const;

/** Linear memory is static data, then a stack that grows down from HEAP_BASE, then the heap. */
export const STATIC_END = 90_208;
export const HEAP_BASE = 5_333_088;
/** Where the C library keeps the end of the heap, and dlmalloc its `malloc_state`. */
export const HEAP_END_ADDRESS = 86_864;
export const MALLOC_STATE_ADDRESS = 88_260;

/** `JSRuntime.malloc_gc_threshold`. */
export const GC_THRESHOLD_OFFSET = 108;
/** `JSContext.interrupt_counter`. */
export const POLL_COUNTER_OFFSET = 232;

/**
 * The gate's place in the table of functions, which is just past the module's own; and where it leaves `this`
 * and looks for its result, which is the far end of the stack's room, where the stack never gets.
 */
export const GATE = { pointer: 471, self: STATIC_END, result: STATIC_END + 8 } as const;

/** The fields of a `JSObject`. `previous` and `next` link it into the collector's list. */
export const OBJECT = {
  references: 0,
  class: 6,
  previous: 8,
  next: 12,
  weakReferences: 16,
  shape: 20,
  properties: 24,
} as const;
export const CLASS = { plain: 1, cFunction: 12 } as const;
/** What follows them in an array, and in a function written in C. */
export const ARRAY = { capacity: 32, values: 36, count: 40 } as const;
export const C_FUNCTION = { realm: 32, pointer: 36, length: 40, convention: 41, magic: 42 } as const;
/** `JS_CFUNC_generic_magic`. */
export const WITH_MAGIC = 1;

/** A `JSShape` ends in a list of properties, each a word with its flags in the top six bits and then its name's atom. */
export const SHAPE = { count: 32, prototype: 44, properties: 48, propertyBytes: 8, atom: 4 } as const;
/** The top two flags are both clear for a property that is a plain value. */
export const PROPERTY_TYPE_SHIFT = 30;

/** A `JSValue` is a 32-bit payload and then a tag; or a double, with FLOAT_BIAS taken from its high word. */
export const VALUE_BYTES = 8;
export const TAG = {
  first: -9,
  string: -7,
  rope: -6,
  object: -1,
  int: 0,
  boolean: 1,
  null: 2,
  undefined: 3,
  exception: 6,
  float: 8,
} as const;
export const FLOAT_BIAS = 0x7ff8000a;

/** The library's `IntrinsicsFlags`: all of the language but `Date`, and with it `WeakRef`. */
export const INTRINSICS = 0b111_1111_1101;
export const EVAL_AS_MODULE = 1;
export const PROMISE = { pending: 0, fulfilled: 1, rejected: 2 } as const;
