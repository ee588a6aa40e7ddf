/**
 * The one table of what each operator, `Math` function and kind of array becomes, and of what it costs.
 *
 * A price is in fuel, of which 64 make an op, so one is about 0.15 ns. Prices are what authors' code takes on average.
 * A chain in which each step waits for the last takes up to four times as long.
 */

import type { ArrayKind } from "../common/program.ts";
import type { MATH_POINTERS } from "../quickjs/layout.ts";
import { F32, F64, I32, I64 } from "./opcodes.ts";

/** A number is a double to the author. A word is 32 bits: a boolean, an address or a length. */
export type Kind = "number" | "word";

/** Says that a number is whole, is not −0, and lies within these bounds. It is then kept in an i64. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

export interface Operator {
  readonly price: number;
  /** Works out the result from constants. Only what every engine computes alike may be here. */
  readonly fold: (a: number, b: number) => number | boolean;
  /** The result is a word. */
  readonly isTest?: true;
  /** The instructions for operands that are doubles, that are i64s, and that are wrapped to 32 bits or are words. */
  readonly f64?: readonly number[];
  readonly i64?: readonly number[];
  readonly i32?: readonly number[];
  /** For an operator with `i32` alone: its result is read without a sign. */
  readonly isUnsigned?: true;
  /** The result's range. For an operator with `i32` alone, the operands' ranges are those after wrapping. */
  readonly range?: (a: Range, b: Range) => Range | undefined;
  /** Some processors are a hundred times slower at it if its result, or also one of its operands, is subnormal. */
  readonly slowAt?: "result" | "operands";
}

export const INT32: Range = { low: -(2 ** 31), high: 2 ** 31 - 1 };
export const UINT32: Range = { low: 0, high: 2 ** 32 - 1 };

export function rangeOf(low: number, high: number): Range | undefined {
  return low >= Number.MIN_SAFE_INTEGER && high <= Number.MAX_SAFE_INTEGER && low % 1 === 0 ? { low, high } : undefined;
}

const hasZero = ({ low, high }: Range): boolean => low <= 0 && high >= 0;

function productOf(a: Range, b: Range): Range | undefined {
  const mayBeMinusZero = (hasZero(a) && b.low < 0) || (hasZero(b) && a.low < 0);
  const corners = [a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high];
  return mayBeMinusZero ? undefined : rangeOf(Math.min(...corners), Math.max(...corners));
}

function maskOf(a: Range, b: Range): Range | undefined {
  const highs = [a, b].flatMap(({ low, high }) => (low >= 0 ? high : []));
  return highs.length > 0 ? rangeOf(0, Math.min(...highs)) : INT32;
}

const leastShift = ({ low, high }: Range): number => (low >= 0 && high < 32 ? low : 0);

const comparison = (fold: Operator["fold"], f64: number, i64: number): Operator => ({
  price: 1,
  fold,
  isTest: true,
  f64: [f64],
  i64: [i64],
});
const bitwise = (fold: Operator["fold"], i32: number, range: Operator["range"] = () => INT32): Operator => ({
  price: 1,
  fold,
  i32: [i32],
  range,
});
const rounding = (fold: Operator["fold"], f64: number): Operator => ({
  price: 2,
  fold,
  f64: [f64],
  i64: [],
  range: (a) => a,
});

const TABLE = {
  "+": {
    price: 2,
    fold: (a, b) => a + b,
    f64: [F64.add],
    i64: [I64.add],
    range: (a, b) => rangeOf(a.low + b.low, a.high + b.high),
    slowAt: "result",
  },
  "-": {
    price: 2,
    fold: (a, b) => a - b,
    f64: [F64.sub],
    i64: [I64.sub],
    range: (a, b) => rangeOf(a.low - b.high, a.high - b.low),
    slowAt: "result",
  },
  "*": { price: 2, fold: (a, b) => a * b, f64: [F64.mul], i64: [I64.mul], range: productOf, slowAt: "operands" },
  "/": { price: 10, fold: (a, b) => a / b, f64: [F64.div], slowAt: "operands" },
  negate: { price: 1, fold: (a) => -a, f64: [F64.neg] },

  "<": comparison((a, b) => a < b, F64.lt, I64.ltS),
  "<=": comparison((a, b) => a <= b, F64.le, I64.leS),
  ">": comparison((a, b) => a > b, F64.gt, I64.gtS),
  ">=": comparison((a, b) => a >= b, F64.ge, I64.geS),
  "===": comparison((a, b) => a === b, F64.eq, I64.eq),
  "!==": comparison((a, b) => a !== b, F64.ne, I64.ne),
  "!": { price: 0, fold: (a) => !a, isTest: true, i32: [I32.eqz] },
  /** A word as a number. No array in the sandbox's memory is longer than this. */
  fromWord: { price: 0, fold: (a) => a, i32: [], isUnsigned: true, range: () => rangeOf(0, 2 ** 24) },

  "&": bitwise((a, b) => a & b, I32.and, maskOf),
  "|": bitwise((a, b) => a | b, I32.or),
  "^": bitwise((a, b) => a ^ b, I32.xor),
  "<<": bitwise((a, b) => a << b, I32.shl),
  ">>": bitwise(
    (a, b) => a >> b,
    I32.shrS,
    (a, b) => rangeOf(Math.min(0, a.low >> leastShift(b)), Math.max(0, a.high >> leastShift(b))),
  ),
  ">>>": {
    ...bitwise(
      (a, b) => a >>> b,
      I32.shrU,
      (a, b) => rangeOf(0, (a.low < 0 ? -1 : a.high) >>> leastShift(b)),
    ),
    isUnsigned: true,
  },
  imul: { ...bitwise(Math.imul, I32.mul), price: 2 },
  clz32: bitwise(Math.clz32, I32.clz, () => rangeOf(0, 32)),

  floor: rounding(Math.floor, F64.floor),
  ceil: rounding(Math.ceil, F64.ceil),
  trunc: rounding(Math.trunc, F64.trunc),
  sqrt: { price: 16, fold: Math.sqrt, f64: [F64.sqrt], slowAt: "operands" },
  fround: { price: 4, fold: Math.fround, f64: [F32.demote, F64.promote] },
  // WebAssembly lacks these three for integers, so the emitter chooses between their operands.
  abs: { price: 1, fold: Math.abs, f64: [F64.abs], range: (a) => rangeOf(0, Math.max(-a.low, a.high)) },
  min: {
    price: 4,
    fold: Math.min,
    f64: [F64.min],
    range: (a, b) => rangeOf(Math.min(a.low, b.low), Math.min(a.high, b.high)),
  },
  max: {
    price: 4,
    fold: Math.max,
    f64: [F64.max],
    range: (a, b) => rangeOf(Math.max(a.low, b.low), Math.max(a.high, b.high)),
  },
} satisfies Record<string, Operator>;

export type OperatorName = keyof typeof TABLE;
export const OPERATORS: Readonly<Record<OperatorName, Operator>> = TABLE;

/**
 * The functions that are called and not inlined. All but `random` are QuickJS's own, so the bits agree. The meter
 * also counts each pass of their loops, which `fmod` has, as has the reduction of a huge angle.
 */
export const LIBRARY = {
  random: { operands: 0, price: 112 },
  fmod: { operands: 2, price: 32 },
  pow: { operands: 2, price: 160 },
  atan2: { operands: 2, price: 128 },
  hypot: { operands: 2, price: 128 },
  sin: { operands: 1, price: 80 },
  cos: { operands: 1, price: 80 },
  tan: { operands: 1, price: 112 },
  asin: { operands: 1, price: 80 },
  acos: { operands: 1, price: 80 },
  atan: { operands: 1, price: 80 },
  sinh: { operands: 1, price: 112 },
  cosh: { operands: 1, price: 112 },
  tanh: { operands: 1, price: 112 },
  asinh: { operands: 1, price: 112 },
  acosh: { operands: 1, price: 112 },
  atanh: { operands: 1, price: 112 },
  exp: { operands: 1, price: 64 },
  expm1: { operands: 1, price: 80 },
  log: { operands: 1, price: 64 },
  log1p: { operands: 1, price: 80 },
  log2: { operands: 1, price: 64 },
  log10: { operands: 1, price: 80 },
  cbrt: { operands: 1, price: 96 },
} as const satisfies Record<keyof typeof MATH_POINTERS | "random", { operands: number; price: number }>;
export type LibraryName = keyof typeof LIBRARY;

export interface Element {
  /** An element takes 2 to this power bytes. */
  readonly shift: number;
  readonly load: number;
  readonly store: number;
  readonly range?: Range;
}

const whole = (shift: number, load: number, store: number, low: number, high: number): Element => ({
  shift,
  load,
  store,
  range: { low, high },
});

export const ELEMENTS: Readonly<Record<ArrayKind, Element>> = {
  Uint8ClampedArray: whole(0, I64.load8U, I32.store8, 0, 255),
  Int8Array: whole(0, I64.load8S, I32.store8, -128, 127),
  Uint8Array: whole(0, I64.load8U, I32.store8, 0, 255),
  Int16Array: whole(1, I64.load16S, I32.store16, -32_768, 32_767),
  Uint16Array: whole(1, I64.load16U, I32.store16, 0, 65_535),
  Int32Array: whole(2, I64.load32S, I32.store, INT32.low, INT32.high),
  Uint32Array: whole(2, I64.load32U, I32.store, UINT32.low, UINT32.high),
  Float32Array: { shift: 2, load: F32.load, store: F32.store },
  Float64Array: { shift: 3, load: F64.load, store: F64.store },
  Array: { shift: 3, load: I64.load, store: I64.store },
};

/** The prices of everything that is not an operator. */
export const PRICE = {
  jump: 3,
  loop: 3,
  load: 2,
  store: 3,
  /** More for an index that is kept as a double, and for a double that is wrapped to 32 bits. */
  index: 2,
  wrap: 12,
  call: 24,
  /** For each number that a call passes or returns. */
  part: 1,
  /** For each subnormal number that slow arithmetic meets. */
  subnormal: 192,
  /** An access costs `fuel` more for each whole 2 ** `shift` bytes of its array, since it may miss the cache. */
  steady: { shift: 19, fuel: 1 },
  scattered: { shift: 18, fuel: 16 },
  /** A copy costs 1 for each 2 to this power bytes. */
  copyShift: 1,
} as const;
