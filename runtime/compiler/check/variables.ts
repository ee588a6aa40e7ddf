/** Checks variables, assignments and patterns. */

import type { AssignmentExpression, MemberExpression, Node, UpdateExpression } from "@babel/types";
import type { Problem } from "../../common/errors.ts";
import type { Type } from "../../common/program.ts";
import { suggest } from "../../common/suggest.ts";
import { number, operate } from "../ir.ts";
import { binary, numberOf, truthOf } from "./arithmetic.ts";
import { arrayOf, elementFor, itemOf, load, materialize, store } from "./arrays.ts";
import type { Checker, Variable } from "./context.ts";
import { bare, keyOf, Refusal } from "./syntax.ts";
import { fieldOf, isSameType, localsFor, named, numberValue, type Value } from "./values.ts";

export function newVariable(name: string, ifUnset?: Problem, isConstant = false): Variable {
  return { kind: "variable", name, isConstant, ifUnset, type: undefined, locals: [] };
}

export function giveType(variable: Variable, type: Type): void {
  variable.type = type;
  variable.locals = localsFor(type, true);
  for (const local of variable.locals) local.ifUnset = variable.ifUnset;
}

export function readVariable(checker: Checker, node: Node, { name, type, locals }: Variable): Value {
  return type
    ? { type, parts: locals.map((local) => checker.read(local)) }
    : checker.refuse(node, `${name} has no value yet. Give it one first.`);
}

export function setVariable(checker: Checker, node: Node, variable: Variable, value: Value): void {
  const { name, type = value.type } = variable;
  if (!isSameType(type, value.type))
    checker.refuse(node, `${name} is ${named(type)} elsewhere, and ${named(value.type)} here. Keep it to one type.`);
  // One part may be worked out from another, as in `v = { x: v.y, y: v.x }`.
  const { parts } = variable.type && value.parts.length > 1 ? checker.held(value) : value;
  if (!variable.type) giveType(variable, type);
  for (const [index, local] of variable.locals.entries()) checker.set(local, parts[index] ?? number(0));
}

export function member(checker: Checker, node: Node, holder: Node, value: Value, name: string): Value {
  const { type } = value;
  if (type.kind === "tuple" && name === "length") return numberValue(number(type.fields.length));
  if (!("fields" in type)) return checker.refuseType(holder, value, `an object with a field ${name}`);
  const field = fieldOf(value, name);
  if (field) return field;
  const hint = suggest(
    name,
    type.fields.map(([key]) => key),
  );
  return checker.refuse(node, `${checker.quote(holder)} has no field ${name} that compiled code can use. ${hint}`);
}

/** Hands each name or other target in a pattern its part of the value. */
export function destructure(
  checker: Checker,
  pattern: Node,
  source: Node,
  given: Value,
  take: (target: Node, value: Value) => void,
): void {
  if (pattern.type !== "ArrayPattern" && pattern.type !== "ObjectPattern") {
    if (pattern.type === "AssignmentPattern" || pattern.type === "RestElement")
      checker.refuse(pattern, "a pattern cannot have a default or a rest. Name each part that you need.");
    take(pattern, given);
    return;
  }
  const value = checker.held(given);
  const inner = (target: Node, part: Value): void =>
    checker.within(target, () => destructure(checker, target, target, part, take));
  if (pattern.type === "ArrayPattern") {
    for (const [index, target] of pattern.elements.entries())
      if (target) inner(target, itemOf(checker, source, value, index));
    return;
  }
  for (const property of pattern.properties) {
    const key = property.type === "ObjectProperty" ? keyOf(property.key, property.computed) : undefined;
    if (key === undefined || property.type !== "ObjectProperty")
      checker.refuse(property, "a pattern cannot have a computed key or a rest. Name each field that you need.");
    inner(property.value, member(checker, property, source, value, key));
  }
}

/** Somewhere to put a value, whose array and index have been worked out. */
interface Lvalue {
  read(): Value;
  write(node: Node, value: Value): Value;
}

function variableLvalue(checker: Checker, node: Node, name: string): Lvalue {
  const binding = checker.scope.find(name);
  if (binding?.kind === "refused") throw new Refusal();
  if (!binding)
    checker.refuse(
      node,
      `${name} is outside the function, so it cannot be assigned. Return the value, or keep it in a typed array.`,
    );
  if (binding.kind === "pending") checker.refuse(node, `${name} is used before its declaration. Declare it first.`);
  if (binding.kind !== "variable" || binding.isConstant)
    checker.refuse(node, `${name} is a constant. Declare it with let.`);
  return {
    read: () => readVariable(checker, node, binding),
    write(source, value) {
      setVariable(checker, source, binding, materialize(checker, source, value));
      return readVariable(checker, node, binding);
    },
  };
}

function elementLvalue(checker: Checker, node: MemberExpression): Lvalue {
  if (!node.computed)
    checker.refuse(
      node,
      `${checker.quote(node)} cannot be assigned. Work in local variables, and return a new object.`,
    );
  const array = checker.held(arrayOf(checker, node.object));
  const given = checker.expression(node.property);
  if (given.type.kind !== "number") checker.refuseType(node.property, given, "an index");
  const index = checker.hold(numberOf(checker, node.property, given));
  return {
    read: () => numberValue(load(checker, array, index)),
    write(source, value) {
      const kept = checker.held(value);
      store(checker, array, index, elementFor(checker, array, source, kept));
      return kept;
    },
  };
}

function lvalueOf(checker: Checker, target: Node): Lvalue {
  const node = bare(target);
  if (node.type === "Identifier") return variableLvalue(checker, node, node.name);
  if (node.type === "MemberExpression") return elementLvalue(checker, node);
  return checker.refuse(node, `${checker.quote(node)} cannot be assigned. Assign a variable or an element.`);
}

export function assignPattern(checker: Checker, pattern: Node, source: Node, value: Value): void {
  destructure(checker, pattern, source, value, (target, part) => lvalueOf(checker, target).write(source, part));
}

export function assignment(checker: Checker, { left, operator, right }: AssignmentExpression): Value {
  if (left.type === "ArrayPattern" || left.type === "ObjectPattern") {
    const value = checker.held(checker.expression(right));
    assignPattern(checker, left, right, value);
    return value;
  }
  const lvalue = lvalueOf(checker, left);
  const sign = operator.slice(0, -1);
  if (sign === "") return lvalue.write(right, checker.expression(right));
  if (sign === "??") return lvalue.read();
  if (sign === "||" || sign === "&&") {
    const [result, old] = [newVariable(checker.quote(left)), lvalue.read()];
    setVariable(checker, left, result, old);
    checker.block((end) => {
      const truth = truthOf(checker, left, old);
      checker.jump(end, sign === "||" ? truth : operate("!", truth));
      setVariable(checker, right, result, lvalue.write(right, checker.expression(right)));
    });
    return readVariable(checker, left, result);
  }
  const [a, b] = checker.inOrder([left, right], (node) => (node === left ? lvalue.read() : checker.expression(node)));
  const result = binary(checker, sign, numberOf(checker, left, a), numberOf(checker, right, b));
  return lvalue.write(right, numberValue(result ?? number(0)));
}

export function update(checker: Checker, { argument, operator, prefix }: UpdateExpression): Value {
  const lvalue = lvalueOf(checker, argument);
  const old = numberOf(checker, argument, lvalue.read());
  const before = prefix ? old : checker.hold(old);
  const after = lvalue.write(argument, numberValue(operate(operator === "++" ? "+" : "-", old, number(1))));
  return prefix ? after : numberValue(before);
}

/** Declares the names in a pattern. One that is never assigned again needs no variable. */
export function declare(checker: Checker, pattern: Node, source: Node, value: Value, isConstant: boolean): void {
  destructure(checker, pattern, source, value, (target, part) => {
    if (target.type !== "Identifier") checker.refuse(target, `${checker.quote(target)} cannot be declared here.`);
    if (part.type.kind === "nothing") checker.refuseType(source, part, "a value");
    const { name } = target;
    const kept = materialize(checker, target, part);
    const made = checker.scope.bindings.get(name);
    if (made?.kind === "variable") setVariable(checker, source, made, kept);
    else if (isConstant || !checker.frame.assigned.has(name))
      checker.scope.bindings.set(name, { kind: "value", value: checker.held(kept) });
    else {
      const variable = newVariable(name);
      setVariable(checker, source, variable, kept);
      checker.scope.bindings.set(name, variable);
    }
  });
}
