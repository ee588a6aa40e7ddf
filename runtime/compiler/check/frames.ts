/** Checks a function's body, either as a function of its own or inlined where it is called. */

import type { Node } from "@babel/types";
import { constantOf } from "../ir.ts";
import { type Checker, type Frame, Scope } from "./context.ts";
import type { FunctionMeaning } from "./names.ts";
import { type FunctionNode, isFunction, namesIn, nodesIn, problemAt, type SourceFile } from "./syntax.ts";
import { NOTHING, type Value } from "./values.ts";
import { declare, newVariable, readVariable, setVariable } from "./variables.ts";

/** `assigned` and `callees` cover the functions inside it too. */
interface Outline {
  readonly assigned: Set<string>;
  readonly callees: Node[];
  readonly vars: Node[];
  readonly returns: (Node & { type: "ReturnStatement" })[];
}

const outlines = new WeakMap<FunctionNode, Outline>();

export function outlineOf(outer: FunctionNode): Outline {
  const known = outlines.get(outer);
  if (known) return known;
  const outline: Outline = { assigned: new Set(), callees: [], vars: [], returns: [] };
  const assign = (target: Node): void => namesIn(target).forEach((name) => void outline.assigned.add(name));
  const bodies: Node[] = [outer.body];
  for (const body of bodies)
    for (const node of nodesIn(body, (inner) => isFunction(inner) && bodies.push(inner) > 0)) {
      const isOwn = body === outer.body && !isFunction(body);
      if (node.type === "AssignmentExpression" || node.type === "ForOfStatement") assign(node.left);
      else if (node.type === "UpdateExpression") assign(node.argument);
      else if (node.type === "CallExpression") outline.callees.push(node.callee);
      else if (node.type === "ReturnStatement" && isOwn) outline.returns.push(node);
      else if (node.type === "VariableDeclaration" && node.kind === "var" && isOwn)
        for (const { id } of node.declarations) outline.vars.push(id);
    }
  outlines.set(outer, outline);
  return outline;
}

export const unsetProblem = (file: SourceFile, node: Node, name: string): ReturnType<typeof problemAt> =>
  problemAt(file, node, `${name} may be read before it has a value. Give it one where it is declared.`);

/** A closure, with the scope that it was made in, or else a declared function, with its `this` if it is Vec's method. */
export type Callable =
  | { readonly kind: "closure"; readonly file: SourceFile; readonly node: FunctionNode; readonly scope: Scope }
  | (FunctionMeaning & { readonly self?: Value });

function bindParameters(checker: Checker, { node, file }: Callable, given: readonly Value[]): void {
  const { scope } = checker;
  const { vars } = outlineOf(node);
  // A function's own name, like a parameter further on, hides any constant of that name.
  const ownName = node.type === "FunctionExpression" ? namesIn(node.id) : [];
  for (const name of [...ownName, ...node.params.flatMap(namesIn)]) scope.bindings.set(name, { kind: "pending" });
  for (const id of vars)
    for (const name of namesIn(id)) scope.bindings.set(name, newVariable(name, unsetProblem(file, id, name)));
  for (const [index, parameter] of node.params.entries()) {
    const [pattern, fallback] =
      parameter.type === "AssignmentPattern" ? [parameter.left, parameter.right] : [parameter];
    const value = given[index] ?? (fallback && checker.expression(fallback));
    if (!value) checker.refuse(parameter, "this parameter was given no argument.");
    // A function's own parameter has no value only if its type has been refused.
    if (value.type.kind === "nothing" && !checker.frame.outer?.node)
      for (const name of namesIn(pattern)) scope.bindings.set(name, { kind: "refused" });
    else declare(checker, pattern, pattern, value, false);
  }
}

/** A body whose only `return` is its last statement needs no variable for its result, and no jump. */
function checkBody(checker: Checker, node: FunctionNode): Value | undefined {
  const { body } = node;
  if (body.type !== "BlockStatement") return checker.expression(body);
  const { returns } = outlineOf(node);
  const last = body.body.at(-1);
  const final = last?.type === "ReturnStatement" && returns.length === 1 ? last.argument : undefined;
  checker.statementsOf(final ? body.body.slice(0, -1) : body.body);
  return final ? checker.expression(final) : undefined;
}

/** Returns the function's result. */
export function checkFrame(checker: Checker, callee: Callable, given: readonly Value[]): Value {
  const { file, node } = callee;
  const outer = checker.frame;
  const owner = callee.kind === "closure" ? outer.owner : callee;
  const ifUnset = problemAt(file, node, "this function may end without a result. End it with a return.");
  const result = newVariable("the result", ifUnset);
  const scope = new Scope(callee.kind === "closure" ? callee.scope : undefined);
  if ("self" in callee) scope.bindings.set("this", { kind: "value", value: checker.held(callee.self) });
  const end = checker.open();
  const frame: Frame = {
    file,
    node,
    owner,
    outer,
    scope,
    result,
    end,
    targets: [],
    assigned: outlineOf(node).assigned,
  };
  checker.frame = frame;
  try {
    const direct = checker.inScope(() => {
      bindParameters(checker, callee, given);
      return checkBody(checker, node);
    }, scope);
    checker.close(end);
    return direct ?? (result.type ? readVariable(checker, node, result) : NOTHING);
  } finally {
    checker.frame = outer;
  }
}

export function checkReturn(checker: Checker, node: Node & { type: "ReturnStatement" }): void {
  const { result, end } = checker.frame;
  setVariable(checker, node, result, node.argument ? checker.expression(node.argument) : NOTHING);
  checker.jump(end);
}

/** The value of a parameter's default, which the host also needs, if that is a plain number or boolean. */
export const plainValueOf = ({ parts }: Value): number | undefined =>
  parts.length === 1 ? constantOf(parts[0]) : undefined;
