/** The old version's half of state migration. It serialises `state` and `shared`. */

import { Vec } from "../../../sdk/index.ts";
import type { MemoryName } from "../../bindings/constants.ts";
import { createMemory } from "./definition.ts";
import { services, sharedBuffer } from "./host.ts";
import {
  type Container,
  type Field,
  type Fingerprint,
  type Node,
  reasonFor,
  typeOf,
  Unmigratable,
  type Value,
  ZERO_VECTOR,
} from "./migration-format.ts";

const { getPrototypeOf, hasOwn, keys, is, isExtensible, isFrozen, isSealed } = Object;
const PLAIN: unknown[] = [Object.prototype, Array.prototype, Map.prototype, Set.prototype, null];
const sharedBytes = new Uint8Array(sharedBuffer);
const lookupGetter = (Object.prototype as { __lookupGetter__: (key: string) => unknown }).__lookupGetter__;

const roots = new Map<object, Value>();
const classNames = new Map<object, string>();

/** Returns the name of a mod's class. Throws for other built-ins and their subclasses, which have internal slots. */
export function classNameOf(prototype: object): string {
  const known = classNames.get(prototype);
  if (known !== undefined) return known;
  for (let link = prototype; !PLAIN.includes(link); link = getPrototypeOf(link)) {
    const maker: unknown = hasOwn(link, "constructor") ? link.constructor : undefined;
    if (typeof maker === "function" && !String(maker).includes("[native code]")) continue;
    const tag: unknown = (link as { [Symbol.toStringTag]?: unknown })[Symbol.toStringTag];
    throw new Unmigratable(`a ${typeof maker === "function" ? maker.name : (tag ?? "custom prototype")}`);
  }
  classNames.set(prototype, prototype.constructor.name);
  return prototype.constructor.name;
}

function bufferNode(buffer: ArrayBuffer): Node {
  for (let offset = 0; offset < buffer.byteLength; offset += sharedBytes.length) {
    const length = Math.min(sharedBytes.length, buffer.byteLength - offset);
    sharedBytes.set(new Uint8Array(buffer, offset, length));
    services.putBytes(length);
  }
  const key = services.sealBytes();
  if (!key) throw new Unmigratable("more bytes than a reload can carry");
  return ["buffer", key, buffer.byteLength];
}

class Writer {
  private readonly numbers = new Map<object, number>();
  private readonly vectors = new Map<object, Value>();
  private readonly objects: object[] = [];

  get count(): number {
    return this.objects.length;
  }

  /** Forgets objects that were numbered but never sent. */
  rewind(count: number): void {
    for (const object of this.objects.splice(count)) this.numbers.delete(object);
  }

  field(source: Record<string, unknown>, name: string): Field {
    const firstNode = this.count;
    try {
      const content = this.property(source, name);
      const value = this.value(content);
      const nodes: Node[] = [];
      for (let index = firstNode; index < this.objects.length; index++)
        nodes.push(this.node(this.objects[index] as object));
      return { type: typeOf(content), value, firstNode, nodes };
    } catch (error) {
      this.rewind(firstNode);
      return { lost: reasonFor(error) };
    }
  }

  private property(object: object, key: string): unknown {
    if (lookupGetter.call(object, key)) throw new Unmigratable("a getter, or a live view such as rocket or world");
    return (object as Record<string, unknown>)[key];
  }

  private value(value: unknown): Value {
    if (typeof value === "number") {
      return is(value, -0) ? ["number", "-0"] : value - value === 0 ? value : ["number", String(value)];
    }
    if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
    if (value === undefined) return ["undefined"];
    if (typeof value === "bigint") return ["bigint", String(value)];
    if (typeof value !== "object") throw new Unmigratable(`a ${typeof value}`);
    if (getPrototypeOf(value) === Vec.prototype) {
      let written = this.vectors.get(value);
      if (written) return written;
      const number = value === Vec.zero ? ZERO_VECTOR : this.vectors.size;
      written = ["vec", this.value((value as Vec).x), this.value((value as Vec).y), number];
      this.vectors.set(value, written);
      return written;
    }
    const root = roots.get(value);
    if (root) return root;
    let number = this.numbers.get(value);
    if (number === undefined) {
      number = this.objects.push(value) - 1;
      this.numbers.set(value, number);
    }
    return ["node", number];
  }

  private node(object: object): Node {
    if (object instanceof ArrayBuffer) return bufferNode(object);
    if (ArrayBuffer.isView(object)) {
      const length = "length" in object ? Number(object.length) : object.byteLength;
      return ["view", object.constructor.name, this.value(object.buffer), object.byteOffset, length];
    }
    const prototype: object | null = getPrototypeOf(object);
    const owner = prototype === null || PLAIN.includes(prototype) ? undefined : classNameOf(prototype);
    const items: Value[] = [];
    let kind: Container = prototype === null ? "bare" : "object";
    if (Array.isArray(object) || object instanceof Set) {
      kind = object instanceof Set ? "set" : "array";
      for (const item of object) items.push(this.value(item));
    } else if (object instanceof Map) {
      kind = "map";
      for (const [key, item] of object) items.push(this.value(key), this.value(item));
    } else {
      for (const key of keys(object)) items.push(key, this.value(this.property(object, key)));
    }
    if (!isExtensible(object))
      return [
        kind,
        items,
        owner ?? null,
        isFrozen(object) ? "freeze" : isSealed(object) ? "seal" : "preventExtensions",
      ];
    return owner === undefined ? [kind, items] : [kind, items, owner];
  }
}

export function fingerprintOf(name: MemoryName): Fingerprint {
  const initial = createMemory(name);
  return keys(initial).map((field) => [field, JSON.stringify(new Writer().field(initial, field))]);
}

export function fingerprint(name: MemoryName): string {
  return JSON.stringify(fingerprintOf(name));
}

const writer = new Writer();
let sentNodes = 0;

export function registerRoot(root: object, index: number, name: MemoryName): void {
  roots.set(root, ["root", index, name]);
}

export function saveRoot(root: Record<string, unknown>): string {
  // The previous call may have been interrupted after numbering objects that it never sent.
  if (writer.count > sentNodes) writer.rewind(sentNodes);
  const json = JSON.stringify(keys(root).map((name) => [name, writer.field(root, name)]));
  sentNodes = writer.count;
  return json;
}
