/**
 * The memory layout of one exact build of QuickJS. Only this folder and the compiler may import it.
 * `tests/runtime/quickjs/layout.test.ts` has a test for each value, which fails if an upgrade moves that value.
 */

import { MIB, STACK_BYTES, STACK_MARGIN_BYTES } from "../common/limits.ts";

export const QUICKJS_PACKAGE = "@jitl/quickjs-wasmfile-release-sync";
/** The build refuses any other `.wasm`, because a wrong offset would corrupt memory without an error. */
export const WASM_SHA256 = "105c3bed22d457e43e3d1c3c1c6959fda62a8fe06f0fc8a985303c3a2be72232";

/** The minified names of the module's imports. Those not listed are clocks, timers and files. */
export const IMPORT = {
  namespace: "a",
  memory: "a",
  assertFail: "b",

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
export const UNNAMED_EXPORTS = { runConstructors: "u", setStackPointer: "Ma", getStackPointer: "Oa" } as const;
/** The named exports that the runtime calls. The build removes the others, and the code that only they reach. */
export const C_FUNCTIONS = [
  "malloc",
  "free",
  "QTS_Call",
  "QTS_DupValuePointer",
  "QTS_Eval",
  "QTS_ExecutePendingJob",
  "QTS_FreeCString",
  "QTS_FreeValuePointer",
  "QTS_GetGlobalObject",
  "QTS_GetProp",
  "QTS_GetString",
  "QTS_GetUndefined",
  "QTS_IsJobPending",
  "QTS_NewArrayBuffer",
  "QTS_NewContext",
  "QTS_NewFloat64",
  "QTS_NewObject",
  "QTS_NewRuntime",
  "QTS_NewString",
  "QTS_PromiseResult",
  "QTS_PromiseState",
  "QTS_ResolveException",
  "QTS_RuntimeEnableInterruptHandler",
  "QTS_RuntimeEnableModuleLoader",
  "QTS_RuntimeSetMaxStackSize",
  "QTS_SetProp",
] as const;

/** Linear memory is static data, then a stack that grows down from HEAP_BASE, then the heap. */
export const STATIC_END = 90_208;
export const HEAP_BASE = 5_333_088;
/** A call that takes the stack pointer below this address traps. */
export const STACK_FLOOR = HEAP_BASE - STACK_BYTES - STACK_MARGIN_BYTES;
export const STACK_POINTER_GLOBAL = 0;
/** Where the C library keeps the end of the heap, and where dlmalloc keeps its `malloc_state`. */
export const HEAP_END_ADDRESS = 86_864;
export const MALLOC_STATE_ADDRESS = 88_260;

/** `JSRuntime.malloc_gc_threshold`. */
export const GC_THRESHOLD_OFFSET = 108;
/** `JSRuntime.atom_array` and `JSRuntime.current_stack_frame`. */
export const ATOMS_OFFSET = 56;
export const CURRENT_FRAME_OFFSET = 148;
/** `JSRuntime.class_array`, and the size of a `JSClass` and the offset of its name. */
export const CLASSES = { inRuntime: 68, bytes: 24, name: 4 } as const;
/** `JSRuntime.gc_obj_list`. The low four bits of a member's byte at `type` are 0 if the member is an object. */
export const COLLECTED = { inRuntime: 80, type: 4 } as const;
/** `JSContext.interrupt_counter`. */
export const POLL_COUNTER_OFFSET = 232;
/** `JSContext.loaded_modules`, and offsets in a `JSModuleDef`. The function's closure holds the module's variables. */
export const MODULE = { inContext: 236, name: 16, link: 20, function: 88 } as const;
/** The offset of `next` in a `list_head`. Every list is circular, and its head is no member. */
export const LIST_NEXT = 4;

/**
 * `pointer` is the trampoline's index in the function table, just past the module's own functions. `self` and
 * `result` are the addresses of a host call's `this` and return value, in a part of the stack that is never reached.
 */
export const TRAMPOLINE = { pointer: 471, self: STATIC_END, result: STATIC_END + 8 } as const;

/** `JSRuntime.host_promise_rejection_tracker`, the tracker's index in the function table, and its host call's id. */
export const REJECTION_TRACKER = { inRuntime: 160, pointer: TRAMPOLINE.pointer + 1, id: -1 } as const;

/**
 * The function table's entries for the C functions behind `Math`, each from doubles to a double. `hypot` is instead
 * `JSValue (JSContext *context, JSValue this, int count, JSValue *arguments)`. The build adds `fmod`.
 */
export const MATH_POINTERS = {
  acos: 357,
  asin: 358,
  atan: 359,
  atan2: 360,
  cos: 361,
  exp: 362,
  log: 363,
  pow: 364,
  sin: 365,
  tan: 366,
  cosh: 369,
  sinh: 370,
  tanh: 371,
  acosh: 372,
  asinh: 373,
  atanh: 374,
  expm1: 375,
  log1p: 376,
  log2: 377,
  log10: 378,
  cbrt: 379,
  hypot: 380,
  fmod: REJECTION_TRACKER.pointer + 1,
} as const;
export const FMOD_FUNCTION = 544;

/**
 * Where compiled functions meet QuickJS. Each program has an entry of the function table from `pointer` on, and a word
 * from `slots` on, below the C library's first static, that holds the address of its slots.
 */
export const PROGRAMS = {
  pointer: MATH_POINTERS.fmod + 1,
  slots: 16,
  exports: { table: "table", ops: "ops" },
} as const;
/** Addresses in the part of the stack that is never reached. No snapshot holds them, so nothing here outlasts a hook. */
export const SCRATCH = {
  /** The ops that the running attempt began with. */
  allowance: STATIC_END + 16,
  /** How many arrays the running call has made and still holds. */
  allocated: STATIC_END + 20,
  /** Not 0 if any counter is. */
  hasCounted: STATIC_END + 24,
  /** The cells of arguments and results, and those of module constants. */
  cells: STATIC_END + 32,
  constants: STATIC_END + 32 + MIB / 2,
  /** For each program, `counterBytes` of 64-bit counts of fuel, one for each place. */
  counters: STATIC_END + 32 + MIB,
  counterBytes: MIB / 16,
} as const;

/** The indices of `JS_CallInternal`, of its locals `pc` and `sf`, and of `js_poll_interrupts`. */
export const INTERPRETER = { function: 221, counterLocal: 21, frameLocal: 25, poll: 127 } as const;

/** Offsets in a `JSStackFrame`. QuickJS uses only the lowest byte of `mode`. */
export const FRAME = { caller: 0, function: 8, counter: 28, mode: 36 } as const;
/** The classes of the functions that have bytecode: plain, generator, async and async generator. */
export const SCRIPT_CLASSES: readonly number[] = [13, 16, 54, 58];
/** `inFunction` is the offset of a function's `JSFunctionBytecode`, and the rest are offsets in that. */
export const BYTECODE = { inFunction: 32, code: 20, file: 68, lineTableBytes: 76, lineTable: 80 } as const;
/**
 * A function's `JSVarRef`s are listed at `inFunction`, and each points at its value. The function's bytecode has
 * their `count`, and their names in a list of `JSClosureVar`.
 */
export const CLOSURE = { inFunction: 36, value: 16, count: 64, names: 36, nameBytes: 8, name: 4 } as const;
/**
 * Offsets in a `JSString`. The top bit of `length` is set if the characters are 16 bits wide. A symbol is a string
 * too, and an empty wide one has no description.
 */
export const STRING = { length: 4, hash: 8, characters: 16 } as const;
/** The top two bits of a registered symbol's `hash`, and the whole `hash` of a private name. */
export const SYMBOL = { registered: 2, private: -1 } as const;
export const ROPE = { length: 4, left: 16, right: 24 } as const;
/** A `JSBigInt` is a count of 32-bit limbs, and then the limbs in two's complement, lowest first. */
export const BIG_INT = { count: 4, limbs: 8 } as const;

/** Offsets in a `JSObject`. `previous` and `next` link the object into the garbage collector's list. */
export const OBJECT = {
  references: 0,
  flags: 5,
  class: 6,
  previous: 8,
  next: 12,
  weakReferences: 16,
  shape: 20,
  properties: 24,
  /** What a built-in class keeps for itself: a boxed value, or the address of one of the structures below. */
  data: 32,
} as const;
export const OBJECT_FLAG = { extensible: 1, fastArray: 8 } as const;
/** The classes of boxed primitives, of buffers, of their views and of collections are consecutive. */
export const CLASS = {
  plain: 1,
  array: 2,
  error: 3,
  number: 4,
  symbol: 7,
  cFunction: 12,
  regExp: 18,
  sharedBuffer: 20,
  uint8ClampedArray: 21,
  float32Array: 31,
  float64Array: 32,
  dataView: 33,
  bigInt: 34,
  map: 35,
  weakSet: 38,
  proxy: 50,
} as const;
/** A regular expression's `data` is its source, then its bytecode, which begins with a bit for each of these flags. */
export const REG_EXP = { bytecode: 36, flags: "gimsuyd v" } as const;
export const BUFFER = { length: 0, maxLength: 4, isDetached: 8, bytes: 12 } as const;
/** Offsets in a `JSTypedArray`. `offset` and `length` are in bytes. */
export const VIEW = { buffer: 12, offset: 16, length: 20, tracksLength: 24 } as const;
/** `records` is an offset in a `JSMapState`, and the rest are in a `JSMapRecord`. */
export const COLLECTION = { records: 4, isDeleted: 4, link: 8, key: 24, value: 32 } as const;
/**
 * Further offsets in a `JSObject` that is an array, and in one that is a C function. A typed array has `values` and
 * `count` too, which QuickJS updates whenever its buffer is resized or detached.
 */
export const ARRAY = { capacity: 32, values: 36, count: 40 } as const;
export const C_FUNCTION = { realm: 32, pointer: 36, length: 40, convention: 41, magic: 42 } as const;
/** `JS_CFUNC_generic_magic`. */
export const WITH_MAGIC = 1;

/** A `JSShape` ends in a list of properties. Each is a word with flags in its top six bits, then the key's atom. */
export const SHAPE = { isShareable: 16, count: 32, prototype: 44, properties: 48, propertyBytes: 8, atom: 4 } as const;
/** The lowest three flags are configurable, writable and enumerable. */
export const PROPERTY_FLAGS_SHIFT = 26;
/** The top two flags are the property's type. A lazy property's value is made when it is first read. */
export const PROPERTY_TYPE_SHIFT = 30;
export const PROPERTY_TYPE = { data: 0, accessor: 1, variable: 2, lazy: 3 } as const;

/**
 * A `JSValue` is NaN-boxed in two little-endian words:
 *
 *   a double:       | low word | high word − FLOAT_BIAS |
 *   anything else:  | payload  | tag                    |   A negative tag means that the payload is a counted pointer.
 */
export const VALUE_BYTES = 8;
export const TAG = {
  first: -9,
  bigInt: -9,
  symbol: -8,
  string: -7,
  rope: -6,
  object: -1,
  int: 0,
  boolean: 1,
  null: 2,
  undefined: 3,
  uninitialized: 4,
  exception: 6,
  shortBigInt: 7,
  float: 8,
} as const;
export const FLOAT_BIAS = 0x7ff8000a;

/** The library's `IntrinsicsFlags`: all of the language except `Date`, whose flag also controls `WeakRef`. */
export const INTRINSICS = 0b111_1111_1101;
/** The function table's entries for `Date` and its methods, which no script can reach, so the build empties them. */
export const DATE_FUNCTIONS: readonly number[] = [26, 221, 222, 223, 224, 225, 226, 227, 228, 229, 230, 231, 232];
export const EVAL_AS_MODULE = 1;
export const PROMISE = { pending: 0, fulfilled: 1, rejected: 2 } as const;
