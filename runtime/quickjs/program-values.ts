/**
 * Moves values between the heap and the cells of compiled code, in the form that `common/program.ts` gives.
 *
 * Compiled code trusts each address and length that is written here. They stay true for the whole call, because no
 * script runs during it, and the caller's arguments and the program's slots keep the objects alive.
 */

import { MutablePoint } from "../common/math.ts";
import {
  ARRAY_KINDS,
  type ArrayType,
  CELL_BYTES,
  type RecordType,
  SLOT,
  type Type,
  ZERO_VEC,
} from "../common/program.ts";
import { cloneObject, originalAt } from "./clone-object.ts";
import type { CoreObjects } from "./host-call.ts";
import { ARRAY, CLASS, OBJECT, SHAPE, TAG, VALUE_BYTES } from "./layout.ts";
import type { ObjectWriter } from "./object-writer.ts";
import type { Handle, Values } from "./values.ts";
import type { WasmInstance } from "./wasm-instance.ts";

/** These approximate real time. */
const OPS = { value: 2, newObject: 20, elementsInOne: 8, keysInOne: 8 } as const;
const point = new MutablePoint();

const FLOAT_ARRAYS = ARRAY_KINDS.indexOf("Float32Array");
/** By a kind's position. QuickJS has three classes between the whole and the float arrays that compiled code does not take. */
const CLASSES = ARRAY_KINDS.map((_, kind) =>
  kind < FLOAT_ARRAYS ? CLASS.uint8ClampedArray + kind : CLASS.float32Array + kind - FLOAT_ARRAYS,
);

export class ProgramValues {
  /** The address of the running program's slots. */
  slots = 0;
  /** The address of the next cell to be read or written. */
  cell = 0;
  private readonly values: Values;
  private readonly floats: Float64Array;

  constructor(
    private readonly wasm: WasmInstance,
    private readonly writer: ObjectWriter,
    private readonly core: CoreObjects,
  ) {
    this.values = wasm.values;
    this.floats = new Float64Array(wasm.buffer);
  }

  slot(index: number): Handle {
    return this.slots + index * VALUE_BYTES;
  }

  private advance(): number {
    this.cell += CELL_BYTES;
    return this.cell - CELL_BYTES;
  }

  putNumber(number: number): void {
    this.floats[this.advance() >> 3] = number;
  }

  takeNumber(): number {
    return this.floats[this.advance() >> 3] as number;
  }

  putWord(word: number): void {
    this.wasm.setWord(this.advance(), word);
  }

  takeWord(): number {
    return this.wasm.word(this.advance());
  }

  /** Writes a value's parts. Returns false if the value is not of the type, or if reading it could run a script. */
  put(value: Handle, type: Type): boolean {
    const { wasm, values } = this;
    wasm.spend(OPS.value);
    if (type.kind === "number") {
      this.putNumber(values.readNumber(value));
      return values.isNumber(value);
    }
    const tag = values.tagOf(value);
    const payload = wasm.word(value);
    this.putWord(payload);
    if (type.kind === "boolean") return tag === TAG.boolean;
    if (tag !== TAG.object) return false;
    return type.kind === "array" ? this.putArray(payload, type) : this.putFields(payload, type as RecordType);
  }

  private isOfClass(object: number, id: number): boolean {
    return this.wasm.word(object + OBJECT.class) >>> 16 === id;
  }

  /** An array with holes, or with an element that is frozen or is a getter, counts fewer elements than its length. */
  private isDense(array: number): boolean {
    const { wasm } = this;
    if (!this.isOfClass(array, CLASS.array)) return false;
    const length = wasm.word(array + OBJECT.properties);
    return this.values.readNumber(length) === wasm.word(array + ARRAY.count);
  }

  private putArray(object: number, { array }: ArrayType): boolean {
    const { wasm } = this;
    const kind = ARRAY_KINDS.indexOf(array);
    const isTyped = array !== "Array";
    if (isTyped ? !this.isOfClass(object, CLASSES[kind] ?? 0) : !this.isDense(object)) return false;
    // A subclass, or a property of the array's own, could stand in for `length` or `fill`.
    const shape = wasm.word(object + OBJECT.shape);
    if (wasm.word(shape + SHAPE.prototype) !== wasm.word(this.slot(SLOT.prototypes + kind))) return false;
    if (wasm.word(shape + SHAPE.count) !== (isTyped ? 0 : 1)) return false;
    const elements = wasm.word(object + ARRAY.values);
    const count = wasm.word(object + ARRAY.count);
    this.putWord(elements);
    this.putWord(count);
    if (isTyped) return true;
    wasm.spend(Math.ceil(count / OPS.elementsInOne));
    for (let index = 0; index < count; index++) if (!this.values.isNumber(elements + index * VALUE_BYTES)) return false;
    return true;
  }

  private templateOf({ kind, slot = 0 }: RecordType): number {
    return kind === "vec" ? this.core.templates.vec.object : this.wasm.word(this.slot(slot));
  }

  private putFields(object: number, type: RecordType): boolean {
    const { wasm } = this;
    const { kind, fields } = type;
    if (kind === "tuple") {
      if (!this.isDense(object) || wasm.word(object + ARRAY.count) !== fields.length) return false;
      const elements = wasm.word(object + ARRAY.values);
      return fields.every(([, field], index) => this.put(elements + index * VALUE_BYTES, field));
    }
    if (!this.isOfClass(object, CLASS.plain)) return false;
    const shape = wasm.word(object + OBJECT.shape);
    const wanted = wasm.word(this.templateOf(type) + OBJECT.shape);
    if (kind === "vec" && wasm.word(shape + SHAPE.prototype) !== wasm.word(wanted + SHAPE.prototype)) return false;
    const count = wasm.word(shape + SHAPE.count);
    const properties = wasm.word(object + OBJECT.properties);
    if (kind === "vec" && count !== fields.length) return false;
    for (let index = 0; index < fields.length; index++) {
      const key = wasm.keyAt(wanted, index);
      let position = 0;
      while (position < count && wasm.keyAt(shape, position) !== key) position++;
      wasm.spend(Math.floor(position / OPS.keysInOne));
      const [, field] = fields[index] as RecordType["fields"][number];
      if (position === count || !this.put(properties + position * VALUE_BYTES, field)) return false;
    }
    return true;
  }

  /** Makes a value from its parts, and writes it over `value`, which then owns one reference. */
  take(value: Handle, type: Type): void {
    const { wasm, values } = this;
    if (type.kind === "number") values.writeNumber(value, this.takeNumber());
    else if (type.kind === "boolean") values.writeTagged(value, TAG.boolean, this.takeWord());
    else if (type.kind === "nothing") values.writeTagged(value, TAG.undefined, 0);
    else {
      const origin = this.takeWord();
      const object = origin === ZERO_VEC ? wasm.word(this.slot(SLOT.zeroVec)) : origin;
      if (object !== 0) {
        wasm.setWord(object, wasm.word(object) + 1);
        this.cell += (partsIn(type) - 1) * CELL_BYTES;
      }
      values.writeTagged(value, TAG.object, object || this.makeRecord(type as RecordType));
    }
  }

  private makeRecord(type: RecordType): number {
    const { wasm } = this;
    const { kind, fields } = type;
    if (kind === "vec") {
      point.x = this.takeNumber();
      point.y = this.takeNumber();
      return this.writer.newVec(point);
    }
    const object = kind === "tuple" ? this.newArray(fields.length) : this.newObject(type);
    const first = wasm.word(object + (kind === "tuple" ? ARRAY.values : OBJECT.properties));
    for (const [index, [, field]] of fields.entries()) this.take(first + index * VALUE_BYTES, field);
    return object;
  }

  private newObject(type: RecordType): number {
    this.wasm.spend(OPS.newObject);
    return cloneObject(this.wasm, originalAt(this.wasm, this.templateOf(type)));
  }

  /** Returns an array of zeros, of which the caller owns the one reference. */
  newArray(length: number): number {
    const { wasm } = this;
    wasm.spend(OPS.newObject + Math.ceil(length / OPS.elementsInOne));
    const array = cloneObject(wasm, this.core.templates.array);
    const elements = wasm.c.malloc(length * VALUE_BYTES);
    wasm.bytes.fill(0, elements, elements + length * VALUE_BYTES);
    wasm.setWord(array + ARRAY.values, elements);
    wasm.setWord(array + ARRAY.capacity, length);
    wasm.setWord(array + ARRAY.count, length);
    this.values.writeTagged(wasm.word(array + OBJECT.properties), TAG.int, length);
    return array;
  }
}

function partsIn(type: Type): number {
  if (type.kind === "array") return 3;
  return "fields" in type ? type.fields.reduce((sum, [, field]) => sum + partsIn(field), 1) : 1;
}
