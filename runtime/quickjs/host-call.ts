/**
 * The host call that is in progress: its arguments, read in place in the heap, and its result. Reading never runs
 * a script. An argument that is missing, of the wrong type or behind a getter reads as NaN or "".
 */

import type { Point } from "../world/types.ts";
import { type Atom, MAX_ARGUMENTS, type QuickJsApi } from "./api.ts";
import { ARRAY, CLASS, OBJECT, SHAPE, TAG, TRAMPOLINE, VALUE_BYTES } from "./layout.ts";
import type { CoreTemplates, ObjectAddress } from "./object-writer.ts";
import type { Handle, Values } from "./values.ts";
import type { ContextAddresses, WasmInstance } from "./wasm-instance.ts";

/** What a host call needs from the boot image in order to recognise vectors and object literals. */
export interface CoreObjects {
  readonly templates: CoreTemplates;
  readonly atoms: Readonly<Record<"x" | "y", Atom>>;
}

/** A property is looked for only among an object's first few, which bounds the time that a call takes. */
const PROPERTIES_SEARCHED = 12;

/** `Index` is the union of the argument positions that the call's signature has. */
export class HostCall<Index extends number = number> {
  private count = 0;
  private address = 0;
  /** The object that `openLiteral` last accepted. */
  private literal = 0;
  private readonly values: Values;
  private readonly vecShape: number;

  constructor(
    private readonly wasm: WasmInstance,
    private readonly api: QuickJsApi,
    private readonly addresses: ContextAddresses,
    private readonly core: CoreObjects,
  ) {
    this.values = wasm.values;
    this.vecShape = core.templates.vec.shape;
  }

  begin(count: number, address: number): void {
    this.count = count;
    this.address = address;
  }

  private argument(index: number): Handle {
    return index < this.count ? this.address + index * VALUE_BYTES : this.addresses.undefined;
  }

  number(index: Index): number {
    return this.values.readNumber(this.argument(index));
  }

  text(index: Index): string {
    return this.api.readText(this.argument(index));
  }

  isUndefined(index: Index): boolean {
    return this.values.tagOf(this.argument(index)) === TAG.undefined;
  }

  isNullish(index: Index): boolean {
    return this.isUndefined(index) || this.values.tagOf(this.argument(index)) === TAG.null;
  }

  /** The address of the value's object if it is of this class. Otherwise 0. */
  private objectOfClass(value: Handle, id: number): number {
    if (this.values.tagOf(value) !== TAG.object) return 0;
    const object = this.wasm.word(value);
    return this.wasm.word(object + OBJECT.class) >>> 16 === id ? object : 0;
  }

  /** An object that is not an array, a function or a proxy. */
  private plainObject(value: Handle): number {
    return this.objectOfClass(value, CLASS.plain);
  }

  private propertyAt(object: number, position: number): Handle {
    return this.wasm.word(object + OBJECT.properties) + position * VALUE_BYTES;
  }

  private ownValue(object: number, key: Atom): Handle {
    if (object === 0) return this.addresses.undefined;
    const shape = this.wasm.word(object + OBJECT.shape);
    const count = Math.min(this.wasm.word(shape + SHAPE.count), PROPERTIES_SEARCHED);
    for (let position = 0; position < count; position++)
      if (this.wasm.keyAt(shape, position) === key) return this.propertyAt(object, position);
    return this.addresses.undefined;
  }

  private ownNumber(object: number, key: Atom): number {
    return this.values.readNumber(this.ownValue(object, key));
  }

  numberProperty(index: Index, key: Atom): number {
    return this.ownNumber(this.plainObject(this.argument(index)), key);
  }

  private viewOf(value: Handle): Float64Array | undefined {
    const { wasm } = this;
    const object = this.objectOfClass(value, CLASS.float64Array);
    if (object === 0) return undefined;
    return new Float64Array(wasm.buffer, wasm.word(object + ARRAY.values), wasm.word(object + ARRAY.count));
  }

  /**
   * A view of a Float64Array's numbers in the heap, which is empty if its buffer is detached or too short. The view is
   * good only until the call ends, because a script can then free or move the buffer.
   */
  float64Array(index: Index): Float64Array | undefined {
    return this.viewOf(this.argument(index));
  }

  float64ArrayProperty(index: Index, key: Atom): Float64Array | undefined {
    return this.viewOf(this.ownValue(this.plainObject(this.argument(index)), key));
  }

  private readPointFrom(value: Handle, point: Point): void {
    const object = this.plainObject(value);
    if (object !== 0 && this.wasm.word(object + OBJECT.shape) === this.vecShape)
      this.values.readPoint(this.propertyAt(object, 0), point);
    else {
      point.x = this.ownNumber(object, this.core.atoms.x);
      point.y = this.ownNumber(object, this.core.atoms.y);
    }
  }

  /** Reads an argument's `x` and `y` into the caller's point, so that V8 has no floats to box. */
  readPoint(index: Index, point: Point): void {
    this.readPointFrom(this.argument(index), point);
  }

  readThisPoint(point: Point): void {
    this.readPointFrom(TRAMPOLINE.self, point);
  }

  /**
   * Returns how many properties an argument has, which the `literal…` methods then read by position. Returns
   * Infinity unless the argument is a plain object that inherits from `Object.prototype`.
   */
  openLiteral(index: Index): number {
    const { wasm } = this;
    this.literal = this.plainObject(this.argument(index));
    if (this.literal === 0) return Number.POSITIVE_INFINITY;
    const shape = wasm.word(this.literal + OBJECT.shape);
    const objectPrototype = wasm.word(this.core.templates.plainObject.shape + SHAPE.prototype);
    const isLiteral = wasm.word(shape + SHAPE.prototype) === objectPrototype;
    return isLiteral ? wasm.word(shape + SHAPE.count) : Number.POSITIVE_INFINITY;
  }

  /** Returns 0 for a getter or a setter. */
  literalKey(position: number): Atom {
    return this.wasm.keyAt(this.wasm.word(this.literal + OBJECT.shape), position);
  }

  literalNumber(position: number): number {
    return this.values.readNumber(this.propertyAt(this.literal, position));
  }

  literalIs(position: number, value: Handle): boolean {
    return this.api.isSame(this.propertyAt(this.literal, position), value);
  }

  returnNumber(number: number): void {
    this.values.writeNumber(TRAMPOLINE.result, number);
  }

  returnBoolean(value: boolean): void {
    this.values.writeTagged(TRAMPOLINE.result, TAG.boolean, Number(value));
  }

  returnObject(object: ObjectAddress): void {
    this.values.writeTagged(TRAMPOLINE.result, TAG.object, object);
  }

  returnText(text: string): void {
    this.returnOwned(this.api.keep(this.api.newText(text)));
  }

  /** Moves the value, which may be an exception, out of a handle that the host owns. */
  private returnOwned(value: Handle): void {
    this.values.writeTagged(TRAMPOLINE.result, this.values.tagOf(value), this.wasm.word(value));
    this.wasm.c.free(value);
  }

  /** Calls a function in the sandbox with the same `this` and arguments, and returns or throws as it does. */
  forward(fn: Handle): void {
    const { context, argumentList } = this.addresses;
    const count = Math.min(this.count, MAX_ARGUMENTS);
    for (let index = 0; index < count; index++) this.wasm.setWord(argumentList + index * 4, this.argument(index));
    this.returnOwned(this.wasm.c.QTS_Call(context, fn, TRAMPOLINE.self, count, argumentList));
  }
}
