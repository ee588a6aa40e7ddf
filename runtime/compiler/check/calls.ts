/** Checks calls. Closures, the SDK's functions and small compiled functions are inlined. */

import type { CallExpression, NewExpression, Node } from "@babel/types";
import { DIRECTIVE, describeType, type Type } from "../../common/program.ts";
import { get, number, word } from "../ir.ts";
import { isArrayKind } from "./annotations.ts";
import { BUILT_INS, callBuiltIn, wrongCount } from "./arithmetic.ts";
import { arrayOf, callMethod, isTupleOfNumbers, materialize, newArray } from "./arrays.ts";
import type { Checker, Frame, Signature } from "./context.ts";
import { type Callable, checkFrame } from "./frames.ts";
import { type FunctionMeaning, isVecClass, type Meaning } from "./names.ts";
import { bare, keyOf, Refusal } from "./syntax.ts";
import { isSameType, localsFor, named, narrowed, newRecord, type Value } from "./values.ts";

/** Inlining stops past these, so that it never takes code over a limit that the source is within. */
export const INLINING = { depth: 40, steps: 20_000 } as const;
const HOOK_ADVICE = "Do that in the hook, and pass in the numbers.";

export function whyUnusable(meaning: Meaning, text: string): string {
  if (meaning.kind === "foreign")
    return `${text} comes from "${meaning.specifier}", which is not compiled with this file. Copy a value to a const here, or call a function from the hook.`;
  if (meaning.kind === "variable") return `${text} is a variable outside the function. Make it a const, or pass it in.`;
  if (meaning.kind === "function") return `${text} is a function, which can only be called.`;
  if (meaning.kind === "global" && meaning.name === "undefined")
    return "there is no undefined in compiled code. Use NaN or -1 for none, and `list[i] ?? 0` for a missing element.";
  if (meaning.kind === "global" && meaning.name.startsWith("console."))
    return `${text} is not available in compiled code. Return the numbers, and log them in the hook.`;
  return `${text} is not available in compiled code. ${HOOK_ADVICE}`;
}

function argumentsOf(checker: Checker, nodes: readonly Node[]): Value[] {
  return checker.inOrder(nodes, (node) => materialize(checker, node, checker.expression(node)));
}

function checkCount(checker: Checker, node: CallExpression, { params }: Callable["node"], count: number): void {
  const least = params.findLastIndex(({ type }) => type !== "AssignmentPattern") + 1;
  if (count < least || count > params.length)
    checker.refuse(node, wrongCount(checker.quote(node.callee), count < least ? least : params.length, count));
}

function inline(checker: Checker, node: CallExpression, callee: Callable): Value {
  for (let frame: Frame | undefined = checker.frame; frame; frame = frame.outer)
    if (frame.node === callee.node)
      checker.refuse(
        node,
        `a function inside another cannot call itself. Move it to the top level, with "${DIRECTIVE}".`,
      );
  checkCount(checker, node, callee.node, node.arguments.length);
  return checkFrame(checker, callee, argumentsOf(checker, node.arguments));
}

/** A mistake in a call shows up inside the SDK's code, and is reported at the call. */
function inlineFromSdk(checker: Checker, node: CallExpression, meaning: FunctionMeaning, self?: Value): Value {
  checkCount(checker, node, meaning.node, node.arguments.length);
  const given = argumentsOf(checker, node.arguments);
  try {
    const hasBoolean = given.some(({ type }) => type.kind === "boolean");
    if (!hasBoolean) return checkFrame(checker, { ...meaning, ...(self && { self }) }, given);
  } catch (error) {
    if (!(error instanceof Refusal) || checker.frame.file.isSdk) throw error;
  }
  const types = given.map(({ type }) => describeType(type)).join(", ");
  return checker.refuse(
    node,
    `${meaning.name}(${types}) is not compiled. Check its arguments, or call it in the hook.`,
  );
}

const contains = (type: Type, part: Type): boolean =>
  isSameType(type, part) || ("fields" in type && type.fields.some(([, field]) => contains(field, part)));

function callCompiled(checker: Checker, node: CallExpression, meaning: FunctionMeaning, signature: Signature): Value {
  const { parameters, result, isInlined } = signature;
  checkCount(checker, node, meaning.node, node.arguments.length);
  const given = argumentsOf(checker, node.arguments);
  const passed = parameters.map(({ name, type, otherwise }, at): Value => {
    const value = given[at] ?? { type, parts: [(type.kind === "number" ? number : word)(Number(otherwise))] };
    const kept = narrowed(value, type);
    // Narrowing drops fields, which would be missed if the callee handed the value back.
    if (kept && (kept === value || !contains(result, type))) return kept;
    return checker.refuse(node, `${meaning.name} takes ${named(type)} as ${name}, and is given ${named(value.type)}.`);
  });
  checker.uses.add(meaning.id);
  const { depth, steps } = checker.unit;
  if (isInlined && depth < INLINING.depth && steps < INLINING.steps) return checkFrame(checker, meaning, passed);
  const locals = localsFor(result);
  checker.add(
    { op: "call", callee: meaning.id },
    passed.flatMap(({ parts }) => parts.map(checker.hold)),
    locals,
  );
  return { type: result, parts: locals.map(get) };
}

function newVec(checker: Checker, node: CallExpression | NewExpression): Value {
  if (node.arguments.length !== 2) checker.refuse(node, "a Vec is made from two numbers.");
  const given = checker.inOrder(node.arguments, (argument) => {
    const value = checker.expression(argument);
    return value.type.kind === "number" ? value : checker.refuseType(argument, value, "a number");
  });
  return newRecord(
    "vec",
    given.map((value) => ["", value]),
  );
}

function callNamed(checker: Checker, node: CallExpression, meaning: Meaning): Value {
  const text = checker.quote(node.callee);
  if (meaning.kind === "global") {
    const builtIn = BUILT_INS.get(meaning.name);
    if (builtIn) return callBuiltIn(checker, node, meaning.name, builtIn, node.arguments);
  } else if ("file" in meaning && meaning.file.isSdk) {
    // The SDK makes every vector through this variable.
    if (meaning.kind === "variable" && meaning.name === "allocate") return newVec(checker, node);
    if (meaning.kind === "function") return inlineFromSdk(checker, node, meaning);
  } else if (meaning.kind === "function") {
    const signature = checker.unit.signatureOf(meaning);
    if (signature) return callCompiled(checker, node, meaning, signature);
    checker.refuse(node, `${text} is not compiled. Begin its body with "${DIRECTIVE}" too.`);
  } else if (meaning.kind === "constant")
    checker.refuse(node, `${text} is a constant, and not a function that begins with "${DIRECTIVE}".`);
  return checker.refuse(node, whyUnusable(meaning, text));
}

const isNewArray = (checker: Checker, node: Node): node is NewExpression => {
  const meaning = node.type === "NewExpression" ? checker.meaningOf(node.callee) : undefined;
  return meaning?.kind === "global" && meaning.name === "Array";
};

function callMember(checker: Checker, node: CallExpression, holder: Node, name: string): Value {
  const isStatic = isVecClass(checker.meaningOf(holder));
  const method = checker.unit.names.methodOfVec(name, isStatic);
  if (isStatic && method) return inlineFromSdk(checker, node, method);
  const inner = bare(holder);
  // A new Array is full of holes until it is filled.
  const isFilled = name === "fill" && node.arguments.length === 1 && isNewArray(checker, inner);
  const receiver = isFilled ? newArray(checker, inner, "Array", inner.arguments) : checker.expression(holder);
  if (receiver.type.kind === "array" || isTupleOfNumbers(receiver))
    return callMethod(checker, node, arrayOf(checker, holder, receiver), name, node.arguments);
  if (receiver.type.kind !== "vec") checker.refuseType(holder, receiver, `a Vec or an array with a method ${name}`);
  if (!method) checker.refuse(node, `a Vec has no method ${name}.`);
  return inlineFromSdk(checker, node, method, checker.held(receiver));
}

export function call(checker: Checker, node: CallExpression): Value {
  const callee = bare(node.callee);
  const meaning = checker.meaningOf(callee);
  if (meaning) return callNamed(checker, node, meaning);
  const binding = callee.type === "Identifier" ? checker.scope.find(callee.name) : undefined;
  if (binding?.kind === "closure") return inline(checker, node, { ...binding, file: checker.frame.file });
  const name = callee.type === "MemberExpression" ? keyOf(callee.property, callee.computed) : undefined;
  if (name !== undefined && callee.type === "MemberExpression") return callMember(checker, node, callee.object, name);
  return checker.refuseType(callee, checker.expression(callee), "a function");
}

export function construct(checker: Checker, node: NewExpression): Value {
  const meaning = checker.meaningOf(node.callee);
  if (isVecClass(meaning)) return newVec(checker, node);
  const name = meaning?.kind === "global" ? meaning.name : "";
  if (name === "Array")
    checker.refuse(node, "a new Array has holes. Write new Array(n).fill(0), or use a typed array.");
  if (isArrayKind(name)) return newArray(checker, node, name, node.arguments);
  return checker.refuse(node, `${checker.quote(node)} is not compiled. Use typed arrays, vectors and object literals.`);
}
