/** Checks expressions. */

import type { BinaryExpression, LogicalExpression, MemberExpression, Node, UnaryExpression } from "@babel/types";
import { MAX_IN_COMPILED } from "../../common/limits.ts";
import { ZERO_VEC } from "../../common/program.ts";
import { type Label, number, operate, word } from "../ir.ts";
import { isFieldName } from "./annotations.ts";
import { binary, GLOBAL_NUMBERS, numberOf, truthOf } from "./arithmetic.ts";
import { arrayOf, isTupleOfNumbers, itemOf, lengthOf, load, materialize } from "./arrays.ts";
import { call, construct, whyUnusable } from "./calls.ts";
import type { Checker } from "./context.ts";
import { plainValueOf } from "./frames.ts";
import { isVecClass, type Meaning } from "./names.ts";
import { bare, keyOf, Refusal } from "./syntax.ts";
import { booleanValue, newRecord, numberValue, onlyPart, type Value, VEC } from "./values.ts";
import { assignment, member, newVariable, readVariable, setVariable, update } from "./variables.ts";

const NO_TEXT = "there are no strings in compiled code. Use numbers, or an enum.";
const NO_FUNCTION = "a function cannot be used as a value. Declare it with const, and call it by that name.";

/** What to write instead of each kind of expression that is not compiled. */
const ADVICE: Partial<Record<Node["type"], string>> = {
  StringLiteral: NO_TEXT,
  TemplateLiteral: NO_TEXT,
  NullLiteral: "there is no null in compiled code. Use NaN or -1 for none.",
  BigIntLiteral: "there is no bigint in compiled code. Use numbers, with Math.imul and >>> for 32 bits.",
  ArrowFunctionExpression: NO_FUNCTION,
  FunctionExpression: NO_FUNCTION,
  SpreadElement: "nothing can be spread in compiled code. Write each item out, or use a loop.",
  OptionalMemberExpression: "no value is null or undefined in compiled code. Write . for ?.",
  OptionalCallExpression: "no value is null or undefined in compiled code. Write . for ?.",
  ThisExpression: "there is no this in compiled code. Pass in what it needs.",
};

function valueOfName(checker: Checker, node: Node, meaning: Meaning): Value {
  if (meaning.kind === "constant") return checker.unit.readConstant(checker, meaning, node);
  const known = meaning.kind === "global" ? GLOBAL_NUMBERS.get(meaning.name) : undefined;
  return known === undefined
    ? checker.refuse(node, whyUnusable(meaning, checker.quote(node)))
    : numberValue(number(known));
}

function identifier(checker: Checker, node: Node, name: string): Value {
  const binding = checker.scope.find(name);
  if (binding?.kind === "value") return binding.value;
  if (binding?.kind === "variable") return readVariable(checker, node, binding);
  if (binding?.kind === "refused") throw new Refusal();
  if (binding?.kind === "pending") checker.refuse(node, `${name} is used before its declaration. Declare it first.`);
  const meaning = checker.meaningOf(node);
  return meaning ? valueOfName(checker, node, meaning) : checker.refuse(node, ADVICE[node.type] ?? NO_FUNCTION);
}

const isElement = (node: Node): node is MemberExpression =>
  node.type === "MemberExpression" && keyOf(node.property, node.computed) === undefined;

/** @param ifMissing Where to jump if an array has no such element. */
function element(checker: Checker, node: MemberExpression, ifMissing?: Label): Value {
  const [holder, index] = checker.inOrder([node.object, node.property], checker.expression) as [Value, Value];
  if (index.type.kind !== "number") checker.refuseType(node.property, index, "an index");
  const known = plainValueOf(index);
  if (holder.type.kind === "tuple" && known !== undefined && !(ifMissing && isTupleOfNumbers(holder)))
    return itemOf(checker, node, holder, known);
  return numberValue(load(checker, arrayOf(checker, node.object, holder), onlyPart(index), ifMissing));
}

function access(checker: Checker, node: MemberExpression): Value {
  const name = keyOf(node.property, node.computed);
  if (name === undefined) return element(checker, node);
  const meaning = checker.meaningOf(node);
  if (meaning) return valueOfName(checker, node, meaning);
  const holder = checker.meaningOf(node.object);
  if (holder?.kind === "enum") return checker.unit.readConstant(checker, holder, node, name);
  if (isVecClass(holder) && name === "zero") return { type: VEC, parts: [word(ZERO_VEC), number(0), number(0)] };
  const value = checker.expression(node.object);
  if (value.type.kind === "array" && name === "length") return numberValue(lengthOf(value));
  return member(checker, node, node.object, value, name);
}

function unary(checker: Checker, node: UnaryExpression): Value {
  const { operator, argument } = node;
  if (operator === "!") return booleanValue(operate("!", truthOf(checker, argument)));
  if (operator === "+") return numberValue(numberOf(checker, argument));
  if (operator === "-") return numberValue(operate("negate", numberOf(checker, argument)));
  if (operator === "~") return numberValue(operate("^", numberOf(checker, argument), number(-1)));
  return checker.refuse(node, `${operator} is not compiled. Every value here has one type, which is known at load.`);
}

function operation(checker: Checker, node: BinaryExpression): Value {
  const { left, right, operator } = node;
  const [a, b] = checker.inOrder([left, right], checker.expression) as [Value, Value];
  const [x, y] = [numberOf(checker, left, a), numberOf(checker, right, b)];
  if (/^[!=]==$/.test(operator) && a.type.kind !== b.type.kind)
    checker.refuse(node, "a number is never equal to a boolean. Compare two of one type.");
  const result = binary(checker, /^[!=]=$/.test(operator) ? `${operator}=` : operator, x, y);
  if (!result)
    checker.refuse(node, `${operator} is not compiled. Every value here has one type, which is known at load.`);
  return (/^[<>]=?$|^[!=]=/.test(operator) ? booleanValue : numberValue)(result);
}

/** `first` gives the value unless it jumps to `otherwise`, and then `second` does. */
function choice(checker: Checker, node: Node, first: (otherwise: Label) => Value, second: Node): Value {
  const result = newVariable(checker.quote(node));
  checker.block((end) => {
    checker.block((otherwise) => {
      setVariable(checker, node, result, first(otherwise));
      checker.jump(end);
    });
    setVariable(checker, second, result, checker.expression(second));
  });
  return readVariable(checker, node, result);
}

function logical(checker: Checker, node: LogicalExpression): Value {
  const { operator, left, right } = node;
  const inner = bare(left);
  const first = (otherwise: Label): Value => {
    // A missing element is undefined, which `??` and `||` both pass over.
    const mayBeMissing = operator !== "&&" && isElement(inner);
    const value = checker.held(
      mayBeMissing ? checker.within(inner, () => element(checker, inner, otherwise)) : checker.expression(left),
    );
    if (operator === "??") return value;
    const truth = truthOf(checker, left, value);
    checker.jump(otherwise, operator === "&&" ? truth : operate("!", truth));
    return value;
  };
  return choice(checker, node, first, right);
}

function record(checker: Checker, node: Node, kind: "object" | "tuple", items: readonly [string, Node][]): Value {
  const values = checker.inOrder(items, ([, item]) => {
    const value = materialize(checker, item, checker.expression(item));
    return value.type.kind === "nothing" ? checker.refuseType(item, value, "a value") : value;
  });
  // A later field of the same name takes the earlier one's place.
  const made = newRecord(kind, [...new Map(items.map(([name], index) => [name, values[index] as Value]))]);
  if (made.parts.length > MAX_IN_COMPILED.parts)
    checker.refuse(node, `this holds over ${MAX_IN_COMPILED.parts} numbers. Make it a constant outside the function.`);
  return made;
}

function fieldIn(checker: Checker, property: Node): [string, Node] {
  const name = property.type === "ObjectProperty" ? keyOf(property.key, property.computed) : undefined;
  if (isFieldName(name) && property.type === "ObjectProperty") return [name, property.value];
  return checker.refuse(property, ADVICE[property.type] ?? "each field of an object needs a plain name and a value.");
}

export function expression(checker: Checker, node: Node): Value {
  switch (node.type) {
    case "NumericLiteral":
      return numberValue(number(node.value));
    case "BooleanLiteral":
      return booleanValue(word(node.value));
    case "Identifier":
      return identifier(checker, node, node.name);
    case "ThisExpression":
      return identifier(checker, node, "this");
    case "MemberExpression":
      return access(checker, node);
    case "UnaryExpression":
      return unary(checker, node);
    case "BinaryExpression":
      return operation(checker, node);
    case "LogicalExpression":
      return logical(checker, node);
    case "ConditionalExpression": {
      const first = (otherwise: Label): Value => {
        checker.branch(node.test, false, otherwise);
        return checker.expression(node.consequent);
      };
      return choice(checker, node, first, node.alternate);
    }
    case "AssignmentExpression":
      return assignment(checker, node);
    case "UpdateExpression":
      return update(checker, node);
    case "SequenceExpression":
      return node.expressions.map(checker.expression).at(-1) as Value;
    case "CallExpression":
      return call(checker, node);
    case "NewExpression":
      return construct(checker, node);
    case "ObjectExpression":
      return record(
        checker,
        node,
        "object",
        node.properties.map((property) => fieldIn(checker, property)),
      );
    case "ArrayExpression": {
      const items = node.elements.map((item) => item ?? checker.refuse(node, "an array cannot have holes. Write 0."));
      return record(
        checker,
        node,
        "tuple",
        items.map((item, index) => [String(index), item]),
      );
    }
    default:
      return checker.refuse(node, ADVICE[node.type] ?? `${checker.quote(node)} is not compiled. Do that in the hook.`);
  }
}

/** A condition becomes jumps, so its two sides may differ in type, and its value is never stored. */
export function branch(checker: Checker, node: Node, when: boolean, label: Label): void {
  if (node.type === "UnaryExpression" && node.operator === "!") checker.branch(node.argument, !when, label);
  else if (node.type === "LogicalExpression" && node.operator !== "??")
    checker.block((decided) => {
      const decider = node.operator === "||";
      checker.branch(node.left, decider, decider === when ? label : decided);
      checker.branch(node.right, when, label);
    });
  else
    checker.block((end) => {
      // A missing element is undefined, which is false.
      const value = isElement(node) ? element(checker, node, when ? end : label) : checker.expression(node);
      const truth = truthOf(checker, node, value);
      checker.jump(label, when ? truth : operate("!", truth));
    });
}
