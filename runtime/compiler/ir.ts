/**
 * The intermediate representation (IR) that the checker makes and the emitter reads.
 *
 * An expression is a tree with no side effects. A function is a flat list of statements, in which blocks nest as in
 * WebAssembly: a jump to a block goes to its end, and a jump to a loop goes to its start. Vectors and objects are gone
 * by now, replaced by their parts (scalar replacement). Nothing in it depends on where a function stands in its file
 * or in the module, so the IR of a function that a save has not changed can be used again.
 */

import type { Problem } from "../common/errors.ts";
import type { ArrayKind, Input, Stop, Type } from "../common/program.ts";
import { type Kind, type LibraryName, OPERATORS, type OperatorName, type Range } from "./operators.ts";

/** Names a top-level declaration by its file and its name. */
export type Id = string;

/** A line, counted from the first line of a declaration. */
export interface Place {
  readonly owner: Id;
  readonly offset: number;
}

export class Local {
  /** Whether it holds the address of an array's object, and so keeps that array alive. */
  isReference = false;
  /** What to report if some path reads it before it is set. */
  ifUnset: Problem | undefined = undefined;
  /** What it is set to, if only one statement sets it. */
  value: Expression | undefined = undefined;
  /** The emitter's analyses fill in the rest. */
  range: Range | undefined = undefined;
  isScattered = false;
  /** A word that always holds this number wrapped to 32 bits. */
  shadow: Local | undefined = undefined;
  /** The positions of the first and the last statement that need it, and then its WebAssembly local. */
  first = -1;
  last = -1;
  index = -1;

  /** @param isVariable Whether the author's code can assign it again. */
  constructor(
    readonly kind: Kind,
    readonly isVariable = false,
  ) {}
}

/** The emitter keeps an expression's range here once it is known, or false if it has none. */
interface Ranged {
  range: Range | false | undefined;
}

export type Expression =
  | (Ranged & { readonly op: "constant"; readonly kind: Kind; readonly value: number })
  | { readonly op: "get"; readonly local: Local }
  | (Ranged & { readonly op: OperatorName; readonly operands: readonly Expression[] });

export const number = (value: number): Expression => ({ op: "constant", kind: "number", value, range: undefined });
export const word = (value: number | boolean): Expression => ({
  op: "constant",
  kind: "word",
  value: Number(value),
  range: undefined,
});
export const get = (local: Local): Expression => ({ op: "get", local });

export function kindOf(expression: Expression): Kind {
  if (expression.op === "constant") return expression.kind;
  if (expression.op === "get") return expression.local.kind;
  return OPERATORS[expression.op].isTest ? "word" : "number";
}

export const constantOf = (expression: Expression | undefined): number | undefined =>
  expression?.op === "constant" ? expression.value : undefined;

/** Folds the operation if its operands are constants. */
export function operate(op: OperatorName, ...operands: [Expression] | [Expression, Expression]): Expression {
  const a = constantOf(operands[0]);
  const b = constantOf(operands[1] ?? operands[0]);
  if (a === undefined || b === undefined) return { op, operands, range: undefined };
  const result = OPERATORS[op].fold(a, b);
  return typeof result === "number" ? number(result) : word(result);
}

export function forEachLocal(expression: Expression, visit: (local: Local) => void): void {
  if (expression.op === "get") visit(expression.local);
  else if (expression.op !== "constant") for (const operand of expression.operands) forEachLocal(operand, visit);
}

export interface Label {
  /** How many statements can jump to it. A block that has none is not emitted. */
  jumps: number;
  readonly isLoop: boolean;
}

/** What sets each kind of statement apart. The comment gives its operands, and then what it sets. */
export type Action =
  /** (value) → local */
  | { readonly op: "set" }
  /** () → the function's parameters, or else the parts of a constant */
  | { readonly op: "input"; readonly constant?: Id }
  /** (…array, index) → element. If the index is out of range, it jumps if it has a label, and otherwise stops. */
  | { readonly op: "load"; readonly array: ArrayKind; readonly stop: Stop<Place>; readonly label?: Label }
  /** (…array, index, value) */
  | { readonly op: "store"; readonly array: ArrayKind; readonly stop: Stop<Place> }
  /** (…to, …from, offset), where the offset is whole */
  | { readonly op: "copy"; readonly array: ArrayKind; readonly stop: Stop<Place> }
  /** (length) → …array, where the length is whole and not negative */
  | { readonly op: "allocate"; readonly array: ArrayKind }
  /** (…numbers) → number */
  | { readonly op: "library"; readonly name: LibraryName }
  /** (…parameters) → …result */
  | { readonly op: "call"; readonly callee: Id }
  | { readonly op: "block" | "loop" | "end"; readonly label: Label }
  /** () or (condition) */
  | { readonly op: "jump"; readonly label: Label }
  /** (…numbers for the message) */
  | { readonly op: "stop"; readonly stop: Stop<Place> }
  /** (…result), which is the last statement */
  | { readonly op: "return" };

export interface Statement {
  readonly action: Action;
  readonly operands: readonly Expression[];
  readonly results: readonly Local[];
  readonly place: Place;
}

export interface IrFunction {
  readonly id: Id;
  readonly parameters: readonly Input[];
  readonly result: Type;
  readonly statements: readonly Statement[];
  /** The declarations that the function uses directly, or in the code that it inlines. */
  readonly uses: readonly Id[];
  /** The constants that the host has to read for each call. */
  readonly constants: ReadonlyMap<Id, Type>;
}

/** The kind of each of a type's parts. "reference" is the word that `Local.isReference` describes. */
export function partsOf(type: Type, parts: (Kind | "reference")[] = []): (Kind | "reference")[] {
  if (type.kind === "array") parts.push("reference", "word", "word");
  else if (type.kind !== "nothing") parts.push(type.kind === "number" ? "number" : "word");
  if ("fields" in type) for (const [, field] of type.fields) partsOf(field, parts);
  return parts;
}
