/** The new version's half of state migration. It overlays the saved values on a fresh `state()` and `shared()`. */

import { vec } from "../../../sdk/index.ts";
import { Vec } from "../../../sdk/vec.ts";
import type { MemoryName } from "../../bindings/constants.ts";
import { createMemory } from "./definition.ts";
import { services, sharedBuffer } from "./host.ts";
import {
  type Container,
  type Field,
  type Fingerprint,
  type Integrity,
  type Node,
  reasonFor,
  typeOf,
  Unmigratable,
  type Value,
  ZERO_VECTOR,
} from "./migration-format.ts";
import { fingerprintOf } from "./migration-writer.ts";

type Fields = Record<string, unknown>;
export type OwnClass = new () => object;

const sharedBytes = new Uint8Array(sharedBuffer);
/** The mod's exported classes, keyed by name. The entry is null if two classes share the name. */
const classes = new Map<string, OwnClass | null>();
const privacy = new Map<OwnClass, boolean>();

/** The fields whose initial values were added, removed or edited in the new version. These are not migrated. */
const changed: Record<MemoryName, Set<string>> = { state: new Set(), shared: new Set() };
const roots = new Map<number, Fields>();
const nodes = new Map<number, Node>();
const made = new Map<number, unknown>();
const vectors: Vec[] = [];
const warnings = new Set<string>();

export function registerClasses(modules: Record<string, Fields>): void {
  for (const exported of Object.values(modules).flatMap((module) => Object.values(module))) {
    if (typeof exported !== "function" || !exported.prototype) continue;
    const known = classes.get(exported.name);
    classes.set(exported.name, known === undefined || known === exported ? (exported as OwnClass) : null);
  }
}

export function hasPrivateFields(type: OwnClass): boolean {
  let found = privacy.get(type);
  if (found === undefined) {
    found = false;
    for (let link = type; link?.prototype; link = Object.getPrototypeOf(link))
      found ||= /\.#[\p{ID_Start}_$]/u.test(String(link));
    privacy.set(type, found);
  }
  return found;
}

function rootAt(index: number, name: MemoryName): Fields {
  const root = roots.get(index) ?? createMemory(name);
  roots.set(index, root);
  return root;
}

function readBuffer(key: string, length: number): ArrayBuffer {
  const bytes = new Uint8Array(length);
  for (let offset = 0; offset < length; offset += sharedBytes.length) {
    services.getBytes(key, offset);
    bytes.set(sharedBytes.subarray(0, length - offset), offset);
  }
  return bytes.buffer;
}

function emptyContainer(kind: Container): object {
  if (kind === "bare") return Object.create(null);
  return kind === "array" ? [] : kind === "map" ? new Map() : kind === "set" ? new Set() : {};
}

function assign(object: object, key: string, value: unknown): void {
  if (key === "__proto__")
    Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
  else (object as Fields)[key] = value;
}

/** Rebuilds one field. A value's `twin` is the value at the same path in the new version's initial state. */
class Reader {
  readonly created: number[] = [];
  private readonly unfilled: [object: object, kind: Container, items: Value[], twin: unknown][] = [];
  private readonly locks: [object: object, integrity: Integrity][] = [];
  private readonly label: string;

  constructor(label: string) {
    this.label = label;
  }

  read(value: Value, twin: unknown): unknown {
    const result = this.value(value, twin);
    for (const entry of this.unfilled) this.fill(...entry);
    for (const [object, integrity] of this.locks) (Object[integrity] as (object: object) => void)(object);
    return result;
  }

  private value(value: Value, twin?: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    switch (value[0]) {
      case "undefined":
        return undefined;
      case "number":
        return Number(value[1]);
      case "bigint":
        return BigInt(value[1]);
      case "vec":
        if (value[3] === ZERO_VECTOR) return Vec.zero;
        vectors[value[3]] ??= vec(this.value(value[1]) as number, this.value(value[2]) as number);
        return vectors[value[3]];
      case "root":
        return rootAt(value[1], value[2]);
      case "node":
        if (!made.has(value[1])) {
          made.set(value[1], this.create(nodes.get(value[1]), twin));
          this.created.push(value[1]);
        }
        return made.get(value[1]);
    }
  }

  private create(node: Node | undefined, twin: unknown): unknown {
    if (!node) throw new Unmigratable("part of something that was too big to carry");
    if (node[0] === "buffer") return readBuffer(node[1], node[2]);
    if (node[0] === "view") {
      const View = (globalThis as Fields)[node[1]] as new (buffer: unknown, offset: number, length: number) => object;
      return new View(this.value(node[2]), node[3], node[4]);
    }
    const [kind, items, owner, integrity] = node;
    const object = typeof owner === "string" ? this.instance(kind, owner, twin) : emptyContainer(kind);
    if (integrity) this.locks.push([object, integrity]);
    this.unfilled.push([object, kind, items, twin]);
    return object;
  }

  private instance(kind: Container, name: string, twin: unknown): object {
    const isTwinOfClass = typeof twin === "object" && twin !== null && twin.constructor?.name === name;
    const type = isTwinOfClass ? (twin.constructor as OwnClass) : classes.get(name);
    if (!type) throw new Unmigratable(`a ${name}, and the mod does not export exactly one class of that name`);
    if (!classes.has(name)) classes.set(name, type);
    const isPrivate = hasPrivateFields(type);
    const how = isTwinOfClass ? "" : `, from new ${name}() with no arguments`;
    if (isPrivate) warnings.add(`${this.label} holds a ${name}, whose #private fields start afresh on a reload${how}.`);
    // Only a constructor can add #private fields. A frozen twin, such as a Vec's subclass makes, cannot be filled.
    if (isTwinOfClass && kind === "object" && (isPrivate || !Object.isFrozen(twin))) return twin;
    return isPrivate ? new type() : Object.setPrototypeOf(emptyContainer(kind), type.prototype);
  }

  private fill(object: object, kind: Container, items: Value[], twin: unknown): void {
    const twins = (typeof twin === "object" ? twin : undefined) as Fields | null | undefined;
    const stride = kind === "array" || kind === "set" ? 1 : 2;
    for (let index = 0; index < items.length; index += stride) {
      const item = items[index] as Value;
      const partner = items[index + 1] as Value;
      if (kind === "array") (object as unknown[])[index] = this.value(item, twins?.[index]);
      else if (kind === "set") Set.prototype.add.call(object, this.value(item));
      else if (kind === "map") Map.prototype.set.call(object, this.value(item), this.value(partner));
      else assign(object, item as string, this.value(partner, twins?.[item as string]));
    }
  }
}

export function beginRestore(name: MemoryName, oldFingerprint: string): void {
  const before = new Map(JSON.parse(oldFingerprint) as Fingerprint);
  const after = new Map(fingerprintOf(name));
  for (const field of [...before.keys(), ...after.keys()]) {
    if (before.get(field) !== after.get(field)) changed[name].add(field);
  }
}

export function restoreRoot(index: number, name: MemoryName, json: string): object {
  const root = rootAt(index, name);
  const warnOfReset = (key: string, reason: string): void => {
    warnings.add(`${name}.${key} is reset on a reload: it holds ${reason}.`);
  };
  for (const [key, field] of JSON.parse(json) as [string, Field][]) {
    // A dropped field's nodes are registered too, because a later field may refer to the same objects.
    if ("nodes" in field)
      for (let offset = 0; offset < field.nodes.length; offset++)
        nodes.set(field.firstNode + offset, field.nodes[offset] as Node);
    if (changed[name].has(key)) continue;
    if ("lost" in field) {
      warnOfReset(key, field.lost);
      continue;
    }
    const initial = Object.hasOwn(root, key) ? root[key] : undefined;
    const type = typeOf(initial);
    if (type !== field.type && type !== "none" && field.type !== "none") continue;
    if (typeof field.value !== "object") {
      assign(root, key, field.value);
      continue;
    }
    const reader = new Reader(`${name}.${key}`);
    try {
      assign(root, key, reader.read(field.value, initial));
    } catch (error) {
      for (const number of reader.created) made.delete(number);
      // The initial value may have been half overwritten.
      if (initial !== undefined) assign(root, key, createMemory(name)[key]);
      warnOfReset(key, reasonFor(error));
    }
  }
  return root;
}

/** Returns the warnings, separated by newlines. */
export function finishRestore(): string {
  for (const table of [roots, nodes, made]) table.clear();
  vectors.length = 0;
  return [...warnings].join("\n");
}
