/** Checks operators on numbers, and the members of `Math` and `Number`. */

import type { Node } from "@babel/types";
import { constantOf, type Expression, number, operate, word } from "../ir.ts";
import { LIBRARY, type LibraryName, OPERATORS, type OperatorName } from "../operators.ts";
import type { Builder } from "./builder.ts";
import type { Checker } from "./context.ts";
import { booleanValue, numberValue, onlyPart, type Value } from "./values.ts";

/** A boolean counts as 0 or 1, as it does in JavaScript. */
export function numberOf(checker: Checker, node: Node, value = checker.expression(node)): Expression {
  if (value.type.kind === "boolean") return operate("fromWord", onlyPart(value));
  return value.type.kind === "number" ? onlyPart(value) : checker.refuseType(node, value, "a number");
}

export function numbersOf(checker: Checker, nodes: readonly Node[]): Expression[] {
  return checker.inOrder(nodes, (node) => numberValue(numberOf(checker, node))).map(onlyPart);
}

/** False of 0, −0 and NaN. */
const isTruthy = (x: Expression): Expression => operate(">", operate("abs", x), number(0));

export function truthOf(checker: Checker, node: Node, value = checker.expression(node)): Expression {
  if (value.type.kind === "boolean") return onlyPart(value);
  if (value.type.kind !== "number") checker.refuseType(node, value, "a boolean or a number");
  return isTruthy(onlyPart(value));
}

function power(builder: Builder, base: Expression, exponent: Expression): Expression {
  const [x, y] = [constantOf(base), constantOf(exponent)];
  // A whole power that a double holds exactly is the same in every engine.
  if (Number.isInteger(x) && x !== 0 && y !== undefined && Number.isInteger(y) && y >= 0 && y < 64) {
    const exact = Number(BigInt(x as number) ** BigInt(y));
    if (Math.abs(exact) <= Number.MAX_SAFE_INTEGER) return number(exact);
  }
  if (y !== 2) return builder.library("pow", base, exponent);
  // QuickJS's `pow` does the same.
  const held = builder.hold(base);
  return operate("*", held, held);
}

/** Returns undefined for an operator that does not take two numbers. */
export function binary(builder: Builder, operator: string, a: Expression, b: Expression): Expression | undefined {
  if (operator === "**") return power(builder, a, b);
  if (operator !== "%") return /^\W/.test(operator) && isOperator(operator) ? operate(operator, a, b) : undefined;
  const [x, y] = [constantOf(a), constantOf(b)];
  return x === undefined || y === undefined ? builder.library("fmod", a, b) : number(x % y);
}

const isOperator = (name: string): name is OperatorName => Object.hasOwn(OPERATORS, name);

interface BuiltIn {
  /** How many arguments it takes. Undefined for any number. */
  readonly arity?: number;
  make(builder: Builder, ...operands: Expression[]): Expression;
  readonly isTest?: true;
}

function round({ hold }: Builder, operand: Expression): Expression {
  const x = hold(operand);
  const above = hold(operate("ceil", x));
  return operate("-", above, operate("fromWord", operate(">", operate("-", above, number(0.5)), x)));
}

/** Keeps −0 and NaN. */
function sign(builder: Builder, operand: Expression): Expression {
  const x = builder.hold(operand);
  const isBeyond = (op: "<" | ">"): Expression => operate("fromWord", operate(op, x, number(0)));
  return builder.either(
    (otherwise) => {
      builder.jump(otherwise, operate("!", isTruthy(x)));
      return operate("-", isBeyond(">"), isBeyond("<"));
    },
    () => x,
  );
}

/** A long list is held as it goes, so that no expression is deeper than the source. */
const extreme = (op: "min" | "max", ofNone: number): BuiltIn => ({
  make: ({ hold }, first = number(ofNone), ...rest) => rest.reduce((best, x) => hold(operate(op, best, x)), first),
});

const test = (make: (x: Expression) => Expression): BuiltIn => ({
  arity: 1,
  isTest: true,
  make: ({ hold }, x) => make(hold(x)),
});
const IS_NAN = test((x) => operate("!==", x, x));
const IS_FINITE = test((x) => operate("<", operate("abs", x), number(Number.POSITIVE_INFINITY)));

export const BUILT_INS = new Map<string, BuiltIn>([
  ...Object.entries(LIBRARY).flatMap(([name, { operands }]): [string, BuiltIn][] =>
    name in Math
      ? [[`Math.${name}`, { arity: operands, make: (to, ...xs) => to.library(name as LibraryName, ...xs) }]]
      : [],
  ),
  ...(["abs", "floor", "ceil", "trunc", "sqrt", "fround", "clz32"] as const).map((name): [string, BuiltIn] => [
    `Math.${name}`,
    { arity: 1, make: (_, x) => operate(name, x) },
  ]),
  ["Math.imul", { arity: 2, make: (_, x, y) => operate("imul", x, y) }],
  ["Math.pow", { arity: 2, make: power }],
  ["Math.round", { arity: 1, make: round }],
  ["Math.sign", { arity: 1, make: sign }],
  ["Math.min", extreme("min", Number.POSITIVE_INFINITY)],
  ["Math.max", extreme("max", Number.NEGATIVE_INFINITY)],
  [
    "Math.hypot",
    {
      make: (builder, first = number(0), ...rest) =>
        rest.length === 0 ? operate("abs", first) : rest.reduce((sum, x) => builder.library("hypot", sum, x), first),
    },
  ],
  ["Number", { arity: 1, make: (_, x) => x }],
  ["Boolean", test(isTruthy)],
  ["isNaN", IS_NAN],
  ["isFinite", IS_FINITE],
  ["Number.isNaN", IS_NAN],
  ["Number.isFinite", IS_FINITE],
  ["Number.isInteger", test((x) => operate("===", operate("-", x, operate("trunc", x)), number(0)))],
]);

export const wrongCount = (name: string, wanted: number, given: number): string =>
  `${name} takes ${wanted} argument${wanted === 1 ? "" : "s"}, and is given ${given}.`;

export function callBuiltIn(checker: Checker, node: Node, name: string, builtIn: BuiltIn, given: Node[]): Value {
  const { arity = given.length, make, isTest } = builtIn;
  if (given.length !== arity) checker.refuse(node, wrongCount(name, arity, given.length));
  // These, unlike the others, are false of a boolean.
  if (name.startsWith("Number.is")) {
    const value = checker.expression(given[0] as Node);
    return booleanValue(value.type.kind === "number" ? make(checker, onlyPart(value)) : word(false));
  }
  return (isTest ? booleanValue : numberValue)(make(checker, ...numbersOf(checker, given)));
}

/** The language fixes each of these, so the host's are the sandbox's. */
export const GLOBAL_NUMBERS = new Map<string, number>([
  ["Infinity", Number.POSITIVE_INFINITY],
  ["NaN", Number.NaN],
  ...Object.entries({ Math, Number }).flatMap(([holder, object]) =>
    Object.entries(Object.getOwnPropertyDescriptors(object)).flatMap(([name, { value }]): [string, number][] =>
      /^[A-Z]/.test(name) && typeof value === "number" ? [[`${holder}.${name}`, value]] : [],
    ),
  ),
]);
