/**
 * The host function that is running: its arguments, read where they lie in the heap, and its result.
 * Reading never runs a script. What is missing, of the wrong type or behind a getter is NaN, 0 or empty.
 */
import type { Point } from "../world/types.ts";
import type { Handle, Vm } from "./api.ts";
import type { Seat } from "./instance-pool.ts";
import { CLASS, GATE, OBJECT, PROPERTY_TYPE_SHIFT, SHAPE, TAG, VALUE_BYTES } from "./layout.ts";
import type { Forged } from "./object-writer.ts";
import type { Machine } from "./wasm-instance.ts";

/** Returns false to leave the call to the kernel's version, which only a shortcut has. */
// biome-ignore lint/suspicious/noConfusingVoidType: most of them have nothing to return.
export type HostFunction = () => boolean | void;

/** A property is looked for only among an object's first few, which bounds the time that it takes. */
const PROPERTIES_SEARCHED = 12;
/** No shortcut takes more. */
const MOST_ARGUMENTS = 2;

export class Crossing {
  count = 0;
  address = 0;
  private readonly machine: Machine;
  private readonly vm: Vm;
  private readonly atoms: Seat["atoms"];
  private readonly vecShape: number;

  constructor({ machine, vm, atoms, forge }: Seat) {
    this.machine = machine;
    this.vm = vm;
    this.atoms = atoms;
    this.vecShape = forge.templates.vec.shape;
  }

  value(index: number): Handle {
    return index < this.count ? this.address + index * VALUE_BYTES : this.vm.addresses.undefined;
  }

  number(index: number): number {
    return this.vm.readNumber(this.value(index));
  }

  text(index: number): string {
    return this.vm.readText(this.value(index));
  }

  isNothing(index: number): boolean {
    const tag = this.vm.tagOf(this.value(index));
    return tag === TAG.undefined || tag === TAG.null;
  }

  private plainObject(value: Handle): number {
    if (this.vm.tagOf(value) !== TAG.object) return 0;
    const object = this.machine.word(value);
    return this.machine.word(object + OBJECT.class) >>> 16 === CLASS.plain ? object : 0;
  }

  /** The address of an argument that is an object, and no array, function or proxy. */
  object(index: number): number {
    return this.plainObject(this.value(index));
  }

  self(): number {
    return this.plainObject(GATE.self);
  }

  /** The atom of the name of an object's property at that place, or 0 if it is not a plain value. */
  nameAt(shape: number, index: number): number {
    const property = shape + SHAPE.properties + index * SHAPE.propertyBytes;
    return this.machine.word(property) >>> PROPERTY_TYPE_SHIFT === 0 ? this.machine.word(property + SHAPE.atom) : 0;
  }

  valueAt(object: number, index: number): Handle {
    return this.machine.word(object + OBJECT.properties) + index * VALUE_BYTES;
  }

  ownNumber(object: number, atom: number): number {
    if (object === 0) return Number.NaN;
    const shape = this.machine.word(object + OBJECT.shape);
    const count = Math.min(this.machine.word(shape + SHAPE.count), PROPERTIES_SEARCHED);
    for (let index = 0; index < count; index++)
      if (this.nameAt(shape, index) === atom) return this.vm.readNumber(this.valueAt(object, index));
    return Number.NaN;
  }

  /** Reads an object's `x` and `y` into a point of the caller's, so that no number has to be boxed. */
  readPoint(object: number, point: Point): void {
    if (object !== 0 && this.machine.word(object + OBJECT.shape) === this.vecShape)
      this.vm.readPoint(this.valueAt(object, 0), point);
    else {
      point.x = this.ownNumber(object, this.atoms.x);
      point.y = this.ownNumber(object, this.atoms.y);
    }
  }

  answerNumber(number: number): void {
    this.vm.writeNumber(GATE.result, number);
  }

  answerObject(forged: Forged): void {
    this.vm.writeTagged(GATE.result, TAG.object, forged);
  }

  /** Hands over a value that the host owns. It may be an exception. */
  answerWith(value: Handle): void {
    this.vm.writeTagged(GATE.result, this.vm.tagOf(value), this.machine.word(value));
    this.machine.c.free(value);
  }

  /** Gives the same `this` and arguments to a function in the sandbox, and answers as it does. */
  forward(fn: Handle): void {
    const { context, scratch } = this.vm.addresses;
    for (let index = 0; index < MOST_ARGUMENTS; index++) this.machine.setWord(scratch + index * 4, this.value(index));
    this.answerWith(this.machine.c.QTS_Call(context, fn, GATE.self, MOST_ARGUMENTS, scratch));
  }
}
