/** Reads and writes NaN-boxed `JSValue`s in linear memory, without entering QuickJS. `layout.ts` draws the bits. */

import type { Point } from "../world/types.ts";
import { FLOAT_BIAS, TAG, VALUE_BYTES } from "./layout.ts";

/** The address of a `JSValue`. Being an address, a handle stays valid in any copy of the memory. */
export type Handle = number;

const CANONICAL_NAN_HIGH_WORD = 0x7ff80000;
const { first: FIRST_TAG, int: INT_TAG, float: FLOAT_TAG } = TAG;
const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

export class Values {
  private readonly words: Int32Array;
  private readonly floats: Float64Array;

  constructor(memory: ArrayBuffer) {
    this.words = new Int32Array(memory);
    this.floats = new Float64Array(memory);
  }

  tagOf(value: Handle): number {
    return this.words[(value >> 2) + 1] as number;
  }

  isNumber(value: Handle): boolean {
    const tag = this.tagOf(value);
    return tag === INT_TAG || tag < FIRST_TAG || tag >= FLOAT_TAG;
  }

  /** Returns NaN for anything but a number. No conversion is tried, so no script runs. */
  readNumber(value: Handle): number {
    const payload = this.words[value >> 2] as number;
    const tag = this.words[(value >> 2) + 1] as number;
    if (tag >= FIRST_TAG && tag < FLOAT_TAG) return tag === INT_TAG ? payload : Number.NaN;
    halves[0] = payload;
    halves[1] = tag + FLOAT_BIAS;
    return double[0] as number;
  }

  /** Reads x and y from two adjacent values. */
  readPoint(first: Handle, point: Point): void {
    point.x = this.readNumber(first);
    point.y = this.readNumber(first + VALUE_BYTES);
  }

  writeTagged(value: Handle, tag: number, payload: number): void {
    this.words[value >> 2] = payload;
    this.words[(value >> 2) + 1] = tag;
  }

  /** Writes a double even for a whole number. A script cannot tell that from an integer. */
  writeFloat(value: Handle, number: number): void {
    const { words } = this;
    this.floats[value >> 3] = number;
    words[(value >> 2) + 1] = (words[(value >> 2) + 1] as number) - FLOAT_BIAS;
    // Any NaN but the canonical one could have the bits of a tagged value.
    if (Number.isNaN(number)) this.writeTagged(value, CANONICAL_NAN_HIGH_WORD - FLOAT_BIAS, 0);
  }

  writePoint(first: Handle, { x, y }: Point): void {
    this.writeFloat(first, x);
    this.writeFloat(first + VALUE_BYTES, y);
  }

  /** Writes a whole number as an integer, which QuickJS indexes with faster. */
  writeNumber(value: Handle, number: number): void {
    // `Object.is` would tell 0 from -0 too, but V8 makes a call of it.
    if ((number | 0) === number && (number !== 0 || 1 / number > 0)) this.writeTagged(value, INT_TAG, number);
    else this.writeFloat(value, number);
  }
}
