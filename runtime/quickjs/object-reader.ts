/** Reads plain objects and arrays in place in the heap. No script runs and no byte changes, so a mod cannot tell. */

import { ARRAY, ATOMS_OFFSET, CLASS, OBJECT, SHAPE, TAG, VALUE_BYTES } from "./layout.ts";
import type { Handle } from "./values.ts";
import type { ContextAddresses, WasmInstance } from "./wasm-instance.ts";

/** These bound the time that one reading takes, and end a cycle. */
const MAX_VALUES = 256;
const MAX_DEPTH = 4;
const MAX_TEXT_LENGTH = 256;

export type Scalar = number | boolean | string;

export class ObjectReader {
  private valuesLeft = 0;

  constructor(
    private readonly wasm: WasmInstance,
    private readonly addresses: ContextAddresses,
  ) {}

  /** An atom with its top bit set is an array index. */
  textOfAtom(atom: number): string {
    const { wasm } = this;
    if (atom < 0) return String(atom & 0x7fffffff);
    return wasm.stringAt(wasm.word(wasm.word(this.addresses.runtime + ATOMS_OFFSET) + atom * 4), MAX_TEXT_LENGTH);
  }

  /**
   * Visits everything under `value` that is not an object, until `visit` returns true. `keys` holds the atoms of the path
   * to the value that is being visited, or to the one at which the walk stopped.
   */
  private walk(value: Handle, keys: number[], visit: (leaf: Handle) => boolean): boolean {
    const { wasm } = this;
    if (wasm.values.tagOf(value) !== TAG.object) return visit(value);
    const object = wasm.word(value);
    const type = wasm.word(object + OBJECT.class) >>> 16;
    const isArray = type === CLASS.array;
    if (keys.length === MAX_DEPTH || (!isArray && type !== CLASS.plain)) return false;
    const shape = wasm.word(object + OBJECT.shape);
    const count = wasm.word(isArray ? object + ARRAY.count : shape + SHAPE.count);
    const first = wasm.word(object + (isArray ? ARRAY.values : OBJECT.properties));
    // A long list must not use up what the fields after it need.
    const limit = keys.length === 0 ? count : Math.min(count, MAX_VALUES / 4);
    for (let index = 0; index < limit && this.valuesLeft-- > 0; index++) {
      const key = isArray ? index | 0x80000000 : wasm.keyAt(shape, index);
      if (key === 0) continue;
      keys.push(key);
      if (this.walk(first + index * VALUE_BYTES, keys, visit)) return true;
      keys.pop();
    }
    return false;
  }

  private pathOf(keys: readonly number[]): string {
    return keys.map((key) => this.textOfAtom(key)).join(".");
  }

  private readonly isNaN = (leaf: Handle): boolean =>
    this.wasm.values.isNumber(leaf) && Number.isNaN(this.wasm.values.readNumber(leaf));

  /** Returns the path of the first NaN, such as "aim.x". */
  findNaN(root: Handle): string | undefined {
    const keys: number[] = [];
    this.valuesLeft = MAX_VALUES;
    return this.walk(root, keys, this.isNaN) ? this.pathOf(keys) : undefined;
  }

  /** Returns every number, flag and text, each with its path. */
  scalarsOf(root: Handle): [path: string, value: Scalar][] {
    const { wasm } = this;
    const [keys, found]: [number[], [string, Scalar][]] = [[], []];
    this.valuesLeft = MAX_VALUES;
    this.walk(root, keys, (leaf) => {
      const tag = wasm.values.tagOf(leaf);
      if (wasm.values.isNumber(leaf)) found.push([this.pathOf(keys), wasm.values.readNumber(leaf)]);
      else if (tag === TAG.boolean) found.push([this.pathOf(keys), wasm.word(leaf) !== 0]);
      else if (tag === TAG.string) found.push([this.pathOf(keys), wasm.stringAt(wasm.word(leaf), MAX_TEXT_LENGTH)]);
      return false;
    });
    return found;
  }
}
