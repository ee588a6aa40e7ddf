/**
 * The web's `structuredClone`, without transfers. A `Vec` cannot change, so it is returned as it is and keeps its
 * methods. Containers are filled from a list, not by recursion, so that a long chain does not overflow the stack.
 */

import { Vec } from "../../../sdk/vec.ts";
import { format } from "./format.ts";

type Clone = (value: unknown) => unknown;
type ViewConstructor = new (buffer: unknown, offset: number, length: number) => object;

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const UNCLONEABLE = [WeakMap, WeakSet, Promise, Symbol];

function refuse(value: unknown): never {
  throw Object.assign(new Error(`${format(value)} could not be cloned.`), { name: "DataCloneError" });
}

/** Returns a whole copy of an object that holds no others, or else undefined. */
export function copyOfLeaf(value: object, clone: Clone): object | undefined {
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof RegExp) return new RegExp(value.source, value.flags);
  if (value instanceof Number || value instanceof String || value instanceof Boolean) return Object(value.valueOf());
  if (ArrayBuffer.isView(value)) {
    const { length = value.byteLength } = value as { length?: number };
    return new (value.constructor as ViewConstructor)(clone(value.buffer), value.byteOffset, length);
  }
  if (!(value instanceof Error)) return undefined;
  return new (ERRORS.find(({ name }) => name === value.name) ?? Error)(value.message);
}

export function emptyCopy(value: object): object {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Map) return new Map();
  return value instanceof Set ? new Set() : {};
}

function fill(copy: object, value: object, clone: Clone): void {
  if (copy instanceof Map) for (const [key, item] of value as typeof copy) copy.set(clone(key), clone(item));
  else if (copy instanceof Set) for (const item of value as typeof copy) copy.add(clone(item));
  else
    for (const [key, item] of Object.entries(value))
      Object.defineProperty(copy, key, { value: clone(item), writable: true, enumerable: true, configurable: true });
}

export function structuredClone(root: unknown): unknown {
  const copies = new Map<object, object>();
  const unfilled: object[] = [];
  const clone: Clone = (value) => {
    if (typeof value === "function" || typeof value === "symbol") refuse(value);
    if (typeof value !== "object" || value === null || value instanceof Vec) return value;
    let copy = copies.get(value);
    if (copy) return copy;
    if (UNCLONEABLE.some((type) => value instanceof type)) refuse(value);
    copy = copyOfLeaf(value, clone);
    if (!copy) unfilled.push(value);
    copy ??= emptyCopy(value);
    copies.set(value, copy);
    return copy;
  };
  const result = clone(root);
  for (const value of unfilled) fill(copies.get(value) as object, value, clone);
  return result;
}
