/**
 * What the compiler of `"use fast"` functions hands to the sandbox: a mod's *program*, as plain data.
 *
 * A value crosses into compiled code as *parts*, each in a *cell* of eight bytes:
 *
 *   a number:   the double
 *   a boolean:  0 or 1
 *   an array:   its object's address, the address of its elements, and its length
 *   a record:   its object's address, or 0 if compiled code made it, and then the parts of each field
 *
 * The values that a program needs between calls, such as module constants, are in the *slots* of one array in the heap.
 */

export const DIRECTIVE = "use fast";
export const CELL_BYTES = 8;

/** The typed arrays are in the order of QuickJS's classes. */
export const ARRAY_KINDS = [
  "Uint8ClampedArray",
  "Int8Array",
  "Uint8Array",
  "Int16Array",
  "Uint16Array",
  "Int32Array",
  "Uint32Array",
  "Float32Array",
  "Float64Array",
  "Array",
] as const;
export type ArrayKind = (typeof ARRAY_KINDS)[number];

export interface ArrayType {
  readonly kind: "array";
  readonly array: ArrayKind;
}

export interface RecordType {
  readonly kind: "vec" | "object" | "tuple";
  readonly fields: readonly (readonly [name: string, type: Type])[];
  /** In a program, the slot of an object that has these fields. */
  readonly slot?: number;
}

export type Type = { readonly kind: "number" | "boolean" | "nothing" } | ArrayType | RecordType;

export function describeType(type: Type): string {
  if (type.kind === "array") return type.array === "Array" ? "number[]" : type.array;
  if (type.kind === "vec") return "Vec";
  if (type.kind === "tuple") return `[${type.fields.map(([, field]) => describeType(field)).join(", ")}]`;
  if (type.kind !== "object") return type.kind === "nothing" ? "void" : type.kind;
  return `{ ${type.fields.map(([name, field]) => `${name}: ${describeType(field)}`).join(", ")} }`;
}

/** A parameter or a module constant. */
export interface Input {
  readonly name: string;
  readonly type: Type;
  /** A parameter's default. It is text because JSON has no Infinity, NaN or −0. */
  readonly otherwise?: string;
}

export interface Constant extends Input {
  readonly slot: number;
  /** The first of its cells. */
  readonly cell: number;
}

export interface CompiledFunction {
  readonly name: string;
  /** Such as "lead/main.ts:12". */
  readonly place: string;
  /** Holds the interpreted function. The next slot holds a `STATE`. */
  readonly slot: number;
  readonly parameters: readonly Input[];
  readonly result: Type;
  /** The indices of the constants that it reads, itself or through the functions that it calls. */
  readonly constants: readonly number[];
  /** The slots that the mod's top level must have filled before it can run. */
  readonly needs: readonly number[];
}

/** A way in which compiled code can stop. A number from the cells goes between each two pieces of `text`. */
export interface Stop<Place = number> {
  readonly place: Place;
  /** The name of an Error class, or "overrun". */
  readonly error: string;
  readonly text: readonly string[];
}

export interface Program {
  /** Tells the mod's program from its libraries' in the code that fills the slots. */
  readonly key: string;
  readonly wasmBase64: string;
  readonly slots: number;
  readonly functions: readonly CompiledFunction[];
  readonly constants: readonly Constant[];
  /** The field names of each object that is kept in a slot. */
  readonly records: readonly (readonly [slot: number, names: readonly string[]])[];
  readonly places: readonly string[];
  readonly stops: readonly Stop[];
  /** Whether it counts the ops of each place, for a trace. */
  readonly isCounting: boolean;
}

/** The slots that every program has. The prototypes are in the order of ARRAY_KINDS. */
export const SLOT = { newArray: 0, raise: 1, zeroVec: 2, prototypes: 3, free: 3 + ARRAY_KINDS.length } as const;
/** The bits of a function's state. A ready function has all that it needs, and its constants have been checked. */
export const STATE = { ready: 1, warned: 2 } as const;
/** Stands for the address of `Vec.zero`. */
export const ZERO_VEC = 1;
/** What compiled code can ask of the host. */
export const REQUEST = { enter: 0, leave: 1, stop: 2, allocate: 3, sweep: 4 } as const;
/** Compiled code counts *fuel*, of which an op is 2 to this power. */
export const FUEL_SHIFT = 6;
/** The global through which a mod's top level fills the slots. It returns what the mod should use for the value. */
export const FILL_SLOT = "__compiled";
