/**
 * Copies a rocket's `state` for one of its fragments. Unlike `structuredClone`, it keeps each object's class and never
 * refuses a value. Containers are filled from a list, not by recursion, so that a long chain does not overflow the stack.
 */

import { Vec } from "../../../sdk/vec.ts";
import { draw } from "./draw.ts";
import { Unmigratable } from "./migration-format.ts";
import { hasPrivateFields, type OwnClass } from "./migration-reader.ts";
import { classNameOf } from "./migration-writer.ts";
import { rocket } from "./rocket.ts";
import { copyOfLeaf, emptyCopy } from "./structured-clone.ts";
import { world } from "./world.ts";

type Copy = (value: unknown) => unknown;

const { getPrototypeOf, setPrototypeOf, defineProperty, getOwnPropertyDescriptor } = Object;
const warned = new Set<string>();

function warnOnce(text: string): void {
  if (!warned.has(text)) console.warn(text);
  warned.add(text);
}

/** Returns undefined for a built-in that cannot be copied, such as a generator. */
function emptyInstance(value: object): object | undefined {
  const prototype: object | null = getPrototypeOf(value);
  const empty = emptyCopy(value);
  if (prototype === getPrototypeOf(empty)) return empty;
  if (prototype === null) return setPrototypeOf(empty, null);
  try {
    classNameOf(prototype);
  } catch (error) {
    if (!(error instanceof Unmigratable)) throw error;
    warnOnce(`state holds ${error.message}, which a split cannot copy: the fragments all have the same one.`);
    return undefined;
  }
  const type = prototype.constructor as OwnClass;
  if (!hasPrivateFields(type)) return setPrototypeOf(empty, prototype);
  warnOnce(`state holds a ${type.name}, whose #private fields start afresh on a split, from new ${type.name}().`);
  return new type();
}

function fill(copy: object, value: object, copyOf: Copy): void {
  if (copy instanceof Map) for (const [key, item] of value as typeof copy) copy.set(copyOf(key), copyOf(item));
  else if (copy instanceof Set) for (const item of value as typeof copy) copy.add(copyOf(item));
  if (Array.isArray(copy)) for (let index = 0; index < copy.length; index++) copy[index] = copyOf((value as [])[index]);
  else
    for (const key of Reflect.ownKeys(value)) {
      const property = getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
      if ("value" in property) property.value = copyOf(property.value);
      defineProperty(copy, key, property);
    }
  if (Object.isFrozen(value)) Object.freeze(copy);
}

/** Functions, vectors, the live views and `shared` itself are not copied, but referred to. */
export function copyState(state: object, shared: object): unknown {
  const copies = new Map<object, object>([shared, rocket, world, draw].map((kept) => [kept, kept]));
  const unfilled: object[] = [];
  const copyOf: Copy = (value) => {
    if (typeof value !== "object" || value === null || getPrototypeOf(value) === Vec.prototype) return value;
    let copy = copies.get(value) ?? copyOfLeaf(value, copyOf);
    if (!copy) {
      copy = emptyInstance(value);
      if (copy) unfilled.push(value);
    }
    copies.set(value, copy ?? value);
    return copy ?? value;
  };
  const result = copyOf(state);
  for (const value of unfilled) fill(copies.get(value) as object, value, copyOf);
  return result;
}
