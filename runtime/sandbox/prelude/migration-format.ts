/**
 * The JSON format for state migration, which copies `state` and `shared` from one version of a mod to the next.
 *
 * Objects are numbered and written as a flat list. This preserves cycles and shared references, and avoids recursion,
 * which a long chain would overflow. One numbering covers the whole reload, so an object that two rockets
 * share is still one object afterwards.
 */
import type { MemoryName } from "../../bindings/constants.ts";

export type Value =
  | string
  | number
  | boolean
  | null
  | ["undefined"]
  | ["number" | "bigint", string]
  /** A vector is written whole each time, which is cheaper than a node. Its number preserves its identity. */
  | ["vec", x: Value, y: Value, number: number]
  | ["node", number]
  /** A reference to a root object: a rocket's `state` or a team's `shared`. */
  | ["root", number, MemoryName];

/** The function of `Object` that has locked an object. */
export type Integrity = "freeze" | "seal" | "preventExtensions";

/** The number of `Vec.zero`, which is the same object in both versions as far as a mod can tell. */
export const ZERO_VECTOR = -1;

export type Container = "object" | "bare" | "array" | "map" | "set";

export type Node =
  /** Objects and maps alternate keys and values. For an instance of a mod's class, `owner` is the class's name. */
  | [kind: Container, items: Value[], owner?: string | null, integrity?: Integrity]
  | [kind: "buffer", key: string, length: number]
  | [kind: "view", type: string, buffer: Value, offset: number, length: number];

export type Field =
  | { readonly lost: string }
  | { readonly type: string; readonly value: Value; readonly firstNode: number; readonly nodes: Node[] };

/** Each field's initial value, serialised. Two versions' entries differ exactly when that value was edited. */
export type Fingerprint = [name: string, written: string][];

/** Thrown for a value that cannot be migrated. The message completes the sentence "It holds …". */
export class Unmigratable extends Error {}

/** Plain objects, vectors and class instances count as one type, because TypeScript's typing is structural. */
export function typeOf(value: unknown): string {
  if (value === null || value === undefined) return "none";
  if (typeof value !== "object") return typeof value;
  if (Array.isArray(value)) return "array";
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.constructor.name;
  return value instanceof Map ? "map" : value instanceof Set ? "set" : "object";
}

export function reasonFor(error: unknown): string {
  return error instanceof Unmigratable ? error.message : `something that could not be copied (${error})`;
}
