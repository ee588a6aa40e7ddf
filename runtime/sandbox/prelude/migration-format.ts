/**
 * How `state` and `shared` travel from one version of a mod to the next, as JSON.
 *
 * Objects are numbered and written flat, so that cycles and sharing survive and no walk needs recursion,
 * for which the sandbox has too little stack. The numbering runs through a whole reload: an object that
 * two rockets share is still one object afterwards.
 */
import type { MemoryName } from "../../bindings/constants.ts";

export type Value =
  | string
  | number
  | boolean
  | null
  | ["undefined"]
  | ["number" | "bigint", string]
  | ["vec", Value, Value]
  | ["node", number]
  /** A rocket's `state` or a team's `shared` itself. */
  | ["root", number, MemoryName];

export type Container = "object" | "bare" | "array" | "map" | "set";

export type Node =
  /** Objects and maps list keys and values in turn. `owner` names the mod's own class, if it is of one. */
  | [kind: Container, items: Value[], owner?: string]
  | [kind: "buffer", key: string, length: number]
  | [kind: "view", type: string, buffer: Value, offset: number, length: number];

export type Field =
  | { readonly lost: string }
  | { readonly type: string; readonly value: Value; readonly firstNode: number; readonly nodes: Node[] };

/** Each field's initial value, written out. Two versions differ here exactly when that value was edited. */
export type Fingerprint = [name: string, written: string][];

/** Something that cannot be carried over. The message completes "It holds …". */
export class Unmigratable extends Error {}

/** Plain objects, vectors and instances are one type, since TypeScript lets one stand for another. */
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
