/**
 * Builds frozen objects straight in a machine's heap, and uses them again.
 *
 * Making objects is most of what guidance would cost. Those that the SDK hands out have a few fixed shapes,
 * so the kernel makes one template of each, and the host copies its header, shares its shape and writes
 * the values. The result is an ordinary object to the engine and its collector.
 *
 * The forge keeps a reference to the last few of each shape. One that has no other reference, strong or weak,
 * is out of every script's reach, so writing new values into it cannot be told from making a new one.
 * All of this state is in the machine's memory, so it holds in a copy.
 */

import type { TemplateName } from "../bindings/constants.ts";
import { Pair } from "../common/math.ts";
import type { Body, Point } from "../world/types.ts";
import type { Handle, Vm } from "./api.ts";
import { ARRAY, OBJECT, TAG, VALUE_BYTES } from "./layout.ts";
import type { Machine } from "./wasm-instance.ts";

/** The address of a `JSObject`, with one reference that whoever receives it owns. */
export type Forged = number;

export interface Template {
  readonly object: number;
  readonly objectBytes: number;
  readonly shape: number;
  readonly propertyBytes: number;
  /** The address of a cursor, and then of `kept` places for an object or 0. */
  readonly ring: number;
  readonly kept: number;
}

export type Templates = Readonly<Record<TemplateName | "array", Template>>;

/** About the time that each takes. A new object's includes freeing it, beyond the allocator's own metered work. */
const NEW_OBJECT_OPS = 20;
const REUSE_OPS = 3;

/** As indices of words, for the methods that run many times a hook. */
const [WEAK_REFERENCES, SHAPE, PROPERTIES] = [OBJECT.weakReferences / 4, OBJECT.shape / 4, OBJECT.properties / 4];

const velocity = new Pair();

/** dlmalloc keeps a block's size, with three flag bits, in the four bytes before it. */
function blockBytes(machine: Machine, address: number): number {
  return (machine.word(address - 4) & ~7) - 4;
}

/** @param kept A power of two. */
export function readTemplate(machine: Machine, value: Handle, kept: number): Template {
  const object = machine.word(value);
  const ring = machine.c.malloc(4 + kept * 4);
  machine.bytes.fill(0, ring, ring + 4 + kept * 4);
  return {
    object,
    objectBytes: blockBytes(machine, object),
    shape: machine.word(object + OBJECT.shape),
    propertyBytes: blockBytes(machine, machine.word(object + OBJECT.properties)),
    ring,
    kept,
  };
}

/** Call `begin`, then one method for each field in order. Forge any object for `objectOr` first. */
export class Forge {
  readonly templates: Templates;
  private readonly vm: Vm;
  private readonly machine: Machine;
  private readonly words: Int32Array;
  private readonly vecShape: number;
  private field = 0;
  /** Its address, and once lent its offset, since a private field would move it. */
  private borrowedField = 0;

  constructor(vm: Vm, templates: Templates) {
    this.vm = vm;
    this.machine = vm.machine;
    this.words = vm.machine.words;
    this.templates = templates;
    this.vecShape = templates.vec.shape;
  }

  /** Every field is 0. */
  private create(template: Template): Forged {
    const { machine } = this;
    machine.spend(NEW_OBJECT_OPS);
    const object = machine.c.malloc(template.objectBytes);
    const properties = machine.c.malloc(template.propertyBytes);
    for (let offset = 0; offset < template.objectBytes; offset += 4)
      machine.setWord(object + offset, machine.word(template.object + offset));
    for (let offset = 0; offset < template.propertyBytes; offset += 4) machine.setWord(properties + offset, 0);
    machine.setWord(object + OBJECT.references, 1);
    machine.setWord(object + OBJECT.properties, properties);
    this.retain(template.shape);

    // It joins the collector's list just after its template, whose `next` it has copied.
    const link = object + OBJECT.previous;
    machine.setWord(link, template.object + OBJECT.previous);
    machine.setWord(machine.word(object + OBJECT.next), link);
    machine.setWord(template.object + OBJECT.next, link);
    return object;
  }

  /** A script can change the shape even of a frozen object, by giving it a private field. */
  private isSpare(object: number, shape: number): boolean {
    const { words } = this;
    const at = object >> 2;
    return words[at] === 1 && words[at + WEAK_REFERENCES] === 0 && words[at + SHAPE] === shape;
  }

  private retain(address: number): void {
    this.machine.setWord(address, this.machine.word(address) + 1);
  }

  private drop(tag: number, address: number): void {
    if (tag >= 0 || tag < TAG.first) return;
    const references = this.machine.word(address);
    if (references > 1) this.machine.setWord(address, references - 1);
    else {
      const handle = this.machine.c.malloc(VALUE_BYTES);
      this.vm.writeTagged(handle, tag, address);
      this.vm.release(handle);
    }
  }

  begin(template: Template): Forged {
    const { words } = this;
    const ring = template.ring >> 2;
    const cursor = ((words[ring] as number) + 1) & (template.kept - 1);
    words[ring] = cursor;
    let object = words[ring + 1 + cursor] as number;
    if (object === 0 || !this.isSpare(object, template.shape)) object = this.replace(ring + 1 + cursor, template);
    this.machine.spend(REUSE_OPS);
    words[object >> 2] = 2;
    this.field = words[(object >> 2) + PROPERTIES] as number;
    return object;
  }

  private replace(place: number, template: Template): Forged {
    const old = this.words[place] as number;
    if (old !== 0) this.drop(TAG.object, old);
    const object = this.create(template);
    this.words[place] = object;
    return object;
  }

  /** In place of `begin`, to rewrite the first fields of one of the kernel's live views. */
  open(view: Handle): this {
    this.field = this.machine.word(this.machine.word(view) + OBJECT.properties);
    return this;
  }

  /** This and `float` are for a field that has only ever held a number. */
  number(value: number): this {
    this.vm.writeNumber(this.field, value);
    this.field += VALUE_BYTES;
    return this;
  }

  /** For a measurement. Scripts do sums quickest when all the numbers in them are of one kind. */
  float(value: number): this {
    this.vm.writeFloat(this.field, value);
    this.field += VALUE_BYTES;
    return this;
  }

  private tagged(tag: number, payload: number): this {
    const { words } = this;
    const at = this.field >> 2;
    const oldPayload = words[at] as number;
    const oldTag = words[at + 1] as number;
    words[at] = payload;
    words[at + 1] = tag;
    this.field += VALUE_BYTES;
    this.drop(oldTag, oldPayload);
    return this;
  }

  flag(value: boolean): this {
    return this.tagged(TAG.boolean, value ? 1 : 0);
  }

  /** An object, or for 0 the given way of saying that there is none. */
  objectOr(forged: Forged, none: "null" | "undefined"): this {
    return this.tagged(forged ? TAG.object : TAG[none], forged);
  }

  /** An object or a string that the host holds, and goes on holding. */
  shared(value: Handle): this {
    if (this.words[this.field >> 2] !== this.words[value >> 2]) return this.share(value);
    this.field += VALUE_BYTES;
    return this;
  }

  private share(value: Handle): this {
    const payload = this.machine.word(value);
    this.retain(payload);
    return this.tagged(this.vm.tagOf(value), payload);
  }

  /** For a field that holds a vector. These take objects because V8 would allocate to pass two fractions. */
  vec(point: Point): this {
    this.vm.writePoint(this.nextVec(), point);
    return this;
  }

  velocity({ vx, vy }: Body): this {
    velocity.x = vx;
    velocity.y = vy;
    return this.vec(velocity);
  }

  /** Returns the address of the vector's own fields. */
  private nextVec(): number {
    let vec = this.words[this.field >> 2] as number;
    if (vec !== 0 && this.isSpare(vec, this.vecShape)) this.field += VALUE_BYTES;
    else vec = this.newVecField();
    return this.words[(vec >> 2) + PROPERTIES] as number;
  }

  private newVecField(): Forged {
    const vec = this.create(this.templates.vec);
    this.tagged(TAG.object, vec);
    return vec;
  }

  newVec(point: Point): Forged {
    const vec = this.begin(this.templates.vec);
    this.vm.writePoint(this.field, point);
    return vec;
  }

  /** An ordinary array, which a script may change, so it is always new. Fill it with `push`. */
  newArray(capacity: number): Forged {
    const array = this.create(this.templates.array);
    if (capacity === 0) return array;
    this.machine.setWord(array + ARRAY.values, this.machine.c.malloc(capacity * VALUE_BYTES));
    this.machine.setWord(array + ARRAY.capacity, capacity);
    return array;
  }

  push(array: Forged, item: Forged): void {
    const { machine } = this;
    const count = machine.word(array + ARRAY.count);
    this.vm.writeTagged(machine.word(array + ARRAY.values) + count * VALUE_BYTES, TAG.object, item);
    machine.setWord(array + ARRAY.count, count + 1);
    // Its one property is `length`.
    machine.setWord(machine.word(array + OBJECT.properties), count + 1);
  }

  /**
   * A field that holds an object of the host's without counting as a reference, until `takeBack`.
   * Counting would fetch each rocket's `state` from memory in every tick, wanted or not.
   */
  borrowed(object: number): this {
    this.borrowedField = this.field;
    return this.tagged(TAG.object, object);
  }

  /** A handle to an object with a borrowed field, for one call. */
  lend(forged: Forged): Handle {
    const { spareValue } = this.vm.addresses;
    this.vm.writeTagged(spareValue, TAG.object, forged);
    this.borrowedField -= this.words[(forged >> 2) + PROPERTIES] as number;
    this.words[forged >> 2] = 1;
    return spareValue;
  }

  /** Empties the borrowed field; or, if the script has kept the object, makes it a true reference. */
  takeBack(forged: Forged, { shape, ring }: Template): void {
    const field = (this.words[(forged >> 2) + PROPERTIES] as number) + this.borrowedField;
    if (this.isSpare(forged, shape)) this.vm.writeTagged(field, TAG.int, 0);
    else {
      this.retain(this.machine.word(field));
      this.machine.setWord(ring + 4, 0);
      this.drop(TAG.object, forged);
    }
  }
}
