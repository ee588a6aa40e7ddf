/** Checks what can be done with an array: making one, its elements, `fill` and `set`. */

import type { Node } from "@babel/types";
import type { ArrayKind, ArrayType, Stop } from "../../common/program.ts";
import { type Expression, get, type Label, Local, number, operate, type Place } from "../ir.ts";
import { ELEMENTS } from "../operators.ts";
import { numberOf, numbersOf } from "./arithmetic.ts";
import type { Checker } from "./context.ts";
import { fieldOf, localsFor, NOTHING, named, numberValue, onlyPart, type Value } from "./values.ts";

/** An array, and the code that gave it, by which a fault names it. */
export interface ArrayValue extends Value {
  readonly type: ArrayType;
  readonly node: Node;
}

export const lengthOf = ({ parts }: Value): Expression => operate("fromWord", parts[2] as Expression);

function allocate(checker: Checker, array: ArrayKind, length: Expression, node: Node): ArrayValue {
  const type = { kind: "array", array } as const;
  const locals = localsFor(type);
  checker.add({ op: "allocate", array }, [length], locals);
  return { type, parts: locals.map(get), node };
}

export const isTupleOfNumbers = ({ type }: Value): boolean =>
  type.kind === "tuple" && type.fields.every(([, { kind }]) => kind === "number");

/**
 * A tuple of numbers needs no memory while it is only returned or destructured. Once it has a name, it can be indexed
 * and changed, so it becomes an array.
 */
export function materialize(checker: Checker, node: Node, value: Value, array: ArrayKind = "Array"): Value {
  if (!isTupleOfNumbers(value)) return value;
  const items = value.parts.slice(1);
  const made = allocate(checker, array, number(items.length), node);
  for (const [index, item] of items.entries()) store(checker, made, number(index), item);
  return made;
}

export function arrayOf(checker: Checker, node: Node, given = checker.expression(node)): ArrayValue {
  const { type, parts } = materialize(checker, node, given);
  return type.kind === "array" ? { type, parts, node } : checker.refuseType(node, given, "an array of numbers");
}

function stopFor(checker: Checker, { node }: ArrayValue): Stop<Place> {
  const text = ["There is no element ", ` in ${checker.quote(node)}, whose length is `, "."];
  return { place: checker.place, error: "RangeError", text };
}

/** @param label Where to jump if there is no such element. */
export function load(checker: Checker, array: ArrayValue, index: Expression, label?: Label): Expression {
  if (label) label.jumps++;
  const action = {
    op: "load",
    array: array.type.array,
    stop: stopFor(checker, array),
    ...(label && { label }),
  } as const;
  return checker.compute(action, [...array.parts, index]);
}

export function store(checker: Checker, array: ArrayValue, index: Expression, value: Expression): void {
  checker.add({ op: "store", array: array.type.array, stop: stopFor(checker, array) }, [...array.parts, index, value]);
}

/** A typed array turns a boolean into a number, but a plain one would keep it. */
export function elementFor(checker: Checker, { type }: ArrayValue, node: Node, value: Value): Expression {
  if (type.array === "Array" && value.type.kind !== "number") checker.refuseType(node, value, "a number");
  return numberOf(checker, node, value);
}

/** The element of an array or a tuple that a pattern takes. */
export function itemOf(checker: Checker, node: Node, value: Value, index: number): Value {
  if (value.type.kind !== "tuple") return numberValue(load(checker, arrayOf(checker, node, value), number(index)));
  return fieldOf(value, String(index)) ?? checker.refuse(node, `${named(value.type)} has no element ${index}.`);
}

/** Runs `body` for each whole number from `start` up to `end`. */
export function forEachIndex(
  checker: Checker,
  [start, end]: readonly [Expression, Expression],
  body: (index: Expression, exit: Label) => void,
): void {
  const index = new Local("number");
  checker.set(index, start);
  checker.loop((exit) => {
    checker.jump(exit, operate(">=", get(index), end));
    body(get(index), exit);
    checker.set(index, operate("+", get(index), number(1)));
  });
}

/** The language's ToIntegerOrInfinity. */
function toInteger(checker: Checker, given: Expression): Expression {
  const x = checker.hold(given);
  return checker.either(
    (otherwise) => {
      checker.jump(otherwise, operate("!==", x, x));
      return operate("+", operate("trunc", x), number(0));
    },
    () => number(0),
  );
}

/** A position that counts from the end if it is negative, kept within the array. */
function positionIn(checker: Checker, array: ArrayValue, given: Expression): Expression {
  const whole = toInteger(checker, given);
  const length = lengthOf(array);
  const position = operate("+", whole, operate("*", length, operate("fromWord", operate("<", whole, number(0)))));
  return checker.hold(operate("|", operate("min", operate("max", position, number(0)), length), number(0)));
}

function stopUnless(checker: Checker, condition: Expression, message: string): void {
  checker.block((isFine) => {
    checker.jump(isFine, condition);
    checker.stop("RangeError", [message]);
  });
}

/** Between kinds, QuickJS copies from first to last even if the two overlap, and so does this. */
function copy(checker: Checker, to: ArrayValue, from: ArrayValue, offset: Expression): void {
  const message = "invalid array length";
  if (to.type.array === from.type.array) {
    const stop = { place: checker.place, error: "RangeError", text: [message] };
    checker.add({ op: "copy", array: to.type.array, stop }, [...to.parts, ...from.parts, offset]);
    return;
  }
  stopUnless(checker, operate(">=", offset, number(0)), message);
  stopUnless(checker, operate("<=", operate("+", offset, lengthOf(from)), lengthOf(to)), message);
  forEachIndex(checker, [number(0), lengthOf(from)], (at) =>
    store(checker, to, operate("+", at, offset), load(checker, from, at)),
  );
}

function copyOf(checker: Checker, kind: ArrayKind, source: ArrayValue): ArrayValue {
  const from = checker.held(source);
  const made = allocate(checker, kind, lengthOf(from), from.node);
  copy(checker, made, from, number(0));
  return made;
}

/** The errors' messages are QuickJS's. */
export function newArray(checker: Checker, node: Node, kind: ArrayKind, given: readonly Node[]): Value {
  const [argument] = given;
  if (!argument || given.length > 1)
    checker.refuse(node, `give new ${kind} one argument: a length, or an array to copy.`);
  const value = checker.expression(argument);
  if (kind !== "Array" && isTupleOfNumbers(value)) return materialize(checker, node, value, kind);
  if (kind !== "Array" && value.type.kind === "array") return copyOf(checker, kind, arrayOf(checker, argument, value));
  if (value.type.kind !== "number") checker.refuseType(argument, value, "a length");
  const asked = checker.hold(onlyPart(value));
  const length = kind === "Array" ? checker.hold(operate(">>>", asked, number(0))) : toInteger(checker, asked);
  if (kind === "Array") stopUnless(checker, operate("===", length, asked), "invalid array length");
  else {
    stopUnless(checker, operate(">=", length, number(0)), "invalid array index");
    stopUnless(checker, operate("<=", length, number(Number.MAX_SAFE_INTEGER)), "invalid array index");
    stopUnless(checker, operate("<", length, number(2 ** (31 - ELEMENTS[kind].shift))), "invalid array buffer length");
  }
  return allocate(checker, kind, length, node);
}

const ADVICE: readonly (readonly [methods: RegExp, advice: string])[] = [
  [
    /^(push|pop|shift|unshift|splice)$/,
    "Make the array as long as it can get, and count what is in use in a variable.",
  ],
  [/^(subarray|slice)$/, "Pass the whole array, with an offset."],
];

export function callMethod(checker: Checker, node: Node, receiver: ArrayValue, name: string, given: Node[]): Value {
  const array = checker.held(receiver);
  const [first, ...rest] = given;
  if (name === "slice" && !first) return copyOf(checker, array.type.array, array);
  if (name === "fill" && first && given.length <= 3) {
    const value = checker.hold(elementFor(checker, array, first, checker.expression(first)));
    const [start = number(0), end = lengthOf(array)] = numbersOf(checker, rest).map((at) =>
      positionIn(checker, array, at),
    );
    forEachIndex(checker, [start, end], (index) => store(checker, array, index, value));
    return array;
  }
  if (name === "set" && first && given.length <= 2 && array.type.array !== "Array") {
    const value = checker.held(materialize(checker, first, checker.expression(first), array.type.array));
    const from = arrayOf(checker, first, value);
    const offset = rest[0] ? toInteger(checker, numberOf(checker, rest[0])) : number(0);
    copy(checker, array, from, offset);
    return NOTHING;
  }
  const advice = ADVICE.find(([methods]) => methods.test(name))?.[1] ?? "Write a for loop.";
  return checker.refuse(node, `this use of an array's ${name} is not compiled. ${advice}`);
}
