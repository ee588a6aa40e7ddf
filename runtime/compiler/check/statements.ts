/** Checks statements. A refused statement is noted and passed over, so that an author sees every problem at once. */

import type { ForOfStatement, Node, SwitchStatement, ThrowStatement, VariableDeclaration } from "@babel/types";
import { type Label, number, operate } from "../ir.ts";
import { readType } from "./annotations.ts";
import { numberOf } from "./arithmetic.ts";
import { arrayOf, forEachIndex, lengthOf, load } from "./arrays.ts";
import type { Checker, Target } from "./context.ts";
import { checkReturn, unsetProblem } from "./frames.ts";
import { bare, isFunction, namesIn, Refusal } from "./syntax.ts";
import { numberValue, onlyPart, type Value } from "./values.ts";
import { assignPattern, declare, giveType, newVariable } from "./variables.ts";

const ERRORS = ["Error", "RangeError", "TypeError"];

const ADVICE: Partial<Record<Node["type"], string>> = {
  ForInStatement: "for…in gives strings, which compiled code lacks. Count with for (let i = 0; …), or use for…of.",
  TryStatement: "try is not compiled. Catch errors in the hook that makes the call.",
};

const lexicalNamesIn = (node: Node): string[] =>
  node.type === "VariableDeclaration" && node.kind !== "var" ? node.declarations.flatMap(({ id }) => namesIn(id)) : [];

function declareClosure(checker: Checker, name: string, node: Node): void {
  if (!isFunction(node) || node.async || node.generator) checker.refuse(node, "only a plain function is compiled.");
  checker.scope.bindings.set(name, { kind: "closure", node, scope: checker.scope });
}

/** Declares a variable that has no value yet. */
function declareUnset(checker: Checker, id: Node, name: string, isConstant = false): void {
  const { file } = checker.frame;
  const variable = newVariable(name, unsetProblem(file, id, name), isConstant);
  const annotation = id.type === "Identifier" ? id.typeAnnotation : undefined;
  const type = annotation && readType(checker.unit.names, file, annotation);
  if (type?.kind === "number" || type?.kind === "boolean") giveType(variable, type);
  checker.scope.bindings.set(name, variable);
}

function bind(checker: Checker, { kind }: VariableDeclaration, id: Node, source: Node, value: Value): void {
  if (kind === "var") assignPattern(checker, id, source, value);
  else declare(checker, id, source, value, kind === "const");
}

function declaration(checker: Checker, node: VariableDeclaration): void {
  for (const { id, init } of node.declarations) {
    const [name = ""] = namesIn(id);
    const value = init && bare(init);
    if (value?.type === "ArrayExpression" && value.elements.length === 0)
      checker.refuse(
        value,
        "an array cannot grow. Make it as long as it can get, as new Array(n).fill(0) or a typed array, and count what is in use.",
      );
    if (init && isFunction(bare(init)) && node.kind === "const") declareClosure(checker, name, bare(init));
    else if (init) bind(checker, node, id, init, checker.expression(init));
    else if (node.kind !== "var") declareUnset(checker, id, name);
  }
}

function withTarget(checker: Checker, target: Target, check: () => void): void {
  const { targets } = checker.frame;
  targets.push(target);
  try {
    check();
  } finally {
    targets.pop();
  }
}

function loopBody(checker: Checker, body: Node, names: readonly string[], exit: Label): void {
  checker.block((next) =>
    withTarget(checker, { names, exit, next, isBreakable: true }, () => inBlock(checker, [body])),
  );
}

function forOf(checker: Checker, node: ForOfStatement, names: readonly string[]): void {
  const { left, right, body } = node;
  for (const name of lexicalNamesIn(left)) checker.scope.bindings.set(name, { kind: "pending" });
  const array = checker.held(arrayOf(checker, right));
  forEachIndex(checker, [number(0), lengthOf(array)], (index, exit) => {
    const item = numberValue(load(checker, array, index));
    if (left.type === "VariableDeclaration") bind(checker, left, left.declarations[0]?.id ?? left, right, item);
    else assignPattern(checker, left, right, item);
    loopBody(checker, body, names, exit);
  });
}

function switchOn(checker: Checker, { discriminant, cases }: SwitchStatement, names: readonly string[]): void {
  const value = checker.held(checker.expression(discriminant));
  const chosen = numberOf(checker, discriminant, value);
  const all = cases.flatMap(({ consequent }) => consequent);
  hoist(checker, all);
  // A case can be reached without passing the declarations in those above it.
  for (const node of all)
    for (const name of lexicalNamesIn(node))
      declareUnset(checker, node, name, node.type === "VariableDeclaration" && node.kind === "const");
  checker.block((exit) => {
    const starts = cases.map(() => checker.open()).reverse();
    for (const [index, { test }] of cases.entries()) {
      if (!test) continue;
      const other = checker.expression(test);
      if (other.type.kind !== value.type.kind) checker.refuseType(test, other, `a ${value.type.kind}`);
      checker.jump(starts[index] as Label, operate("===", chosen, numberOf(checker, test, other)));
    }
    checker.jump(starts[cases.findIndex(({ test }) => !test)] ?? exit);
    for (const [index, { consequent }] of cases.entries()) {
      checker.close(starts[index] as Label);
      withTarget(checker, { names, exit, isBreakable: true }, () => checkEach(checker, consequent));
    }
  });
}

function throwError(checker: Checker, node: ThrowStatement): void {
  const error = bare(node.argument);
  const meaning = error.type === "NewExpression" ? checker.meaningOf(error.callee) : undefined;
  const [message, extra] = error.type === "NewExpression" ? error.arguments : [];
  const name = meaning?.kind === "global" ? meaning.name : "";
  const isText = message?.type === "StringLiteral" || message?.type === "TemplateLiteral";
  if (!ERRORS.includes(name) || !isText || extra)
    // biome-ignore lint/suspicious/noTemplateCurlyInString: It shows the author a template.
    checker.refuse(node, 'throw a new Error, RangeError or TypeError, with a message such as "Bad" or `Bad: ${n}`.');
  const isPlain = message.type === "StringLiteral";
  const numbers = checker.inOrder<Node, Value>(isPlain ? [] : message.expressions, (part) => {
    const value = checker.expression(part);
    return value.type.kind === "number" ? value : checker.refuseType(part, value, "a number");
  });
  checker.stop(
    name,
    isPlain ? [message.value] : message.quasis.map(({ value }) => value.cooked ?? ""),
    numbers.map(onlyPart),
  );
}

function leave(checker: Checker, node: Node & { type: "BreakStatement" | "ContinueStatement" }): void {
  const isBreak = node.type === "BreakStatement";
  const target = checker.frame.targets.findLast(({ names, next, isBreakable }) =>
    node.label ? names.includes(node.label.name) : isBreak ? isBreakable : next,
  );
  checker.jump((isBreak ? target?.exit : target?.next) ?? checker.refuse(node, "there is no such loop around this."));
}

/** Checks an expression whose value is not used, so that the branches of a condition may differ in type. */
function effect(checker: Checker, given: Node): void {
  const node = bare(given);
  if (node.type === "LogicalExpression" && node.operator !== "??")
    checker.block((end) => {
      checker.branch(node.left, node.operator === "||", end);
      checker.within(node, () => effect(checker, node.right));
    });
  else checker.expression(node.type === "UpdateExpression" ? { ...node, prefix: true } : node);
}

/** @param names The labels that stand before it. */
function statement(checker: Checker, node: Node, names: readonly string[] = []): unknown {
  switch (node.type) {
    case "ExpressionStatement":
      return effect(checker, node.expression);
    case "VariableDeclaration":
      return declaration(checker, node);
    case "BlockStatement":
      return inBlock(checker, node.body);
    case "IfStatement":
      return checker.block((end) => {
        checker.block((otherwise) => {
          checker.branch(node.test, false, otherwise);
          inBlock(checker, [node.consequent]);
          if (node.alternate) checker.jump(end);
        });
        if (node.alternate) inBlock(checker, [node.alternate]);
      });
    case "ForStatement":
    case "WhileStatement":
      return checker.inScope(() => {
        const { init, update } = node.type === "ForStatement" ? node : {};
        if (init?.type === "VariableDeclaration") statements(checker, [init]);
        else if (init) effect(checker, init);
        checker.loop((exit) => {
          if (node.test) checker.branch(node.test, false, exit);
          loopBody(checker, node.body, names, exit);
          if (update) effect(checker, update);
        });
      });
    case "DoWhileStatement":
      return checker.loop((exit) => {
        loopBody(checker, node.body, names, exit);
        checker.branch(node.test, false, exit);
      });
    case "ForOfStatement":
      return checker.inScope(() => forOf(checker, node, names));
    case "SwitchStatement":
      return checker.inScope(() => switchOn(checker, node, names));
    case "LabeledStatement": {
      const all = [...names, node.label.name];
      const inner = (): unknown =>
        checker.inScope(() => checker.within(node.body, () => statement(checker, node.body, all)));
      return checker.block((exit) => withTarget(checker, { names: all, exit, isBreakable: false }, inner));
    }
    case "BreakStatement":
    case "ContinueStatement":
      return leave(checker, node);
    case "ReturnStatement":
      return checkReturn(checker, node);
    case "ThrowStatement":
      return throwError(checker, node);
    case "FunctionDeclaration":
    case "EmptyStatement":
      return undefined;
    default:
      return checker.refuse(
        node,
        ADVICE[node.type] ?? `${checker.quote(node)} is not compiled. Move it out of the function.`,
      );
  }
}

/** A name hides any outer one from the top of its block, and a function can be called from there on. */
function hoist(checker: Checker, nodes: readonly Node[]): void {
  for (const node of nodes) {
    for (const name of lexicalNamesIn(node)) checker.scope.bindings.set(name, { kind: "pending" });
    if (node.type === "FunctionDeclaration" && node.id) declareClosure(checker, node.id.name, node);
  }
}

function checkEach(checker: Checker, nodes: readonly Node[]): void {
  for (const node of nodes)
    try {
      checker.within(node, () => statement(checker, node));
    } catch (error) {
      if (!(error instanceof Refusal) || checker.frame.file.isSdk) throw error;
      checker.unit.problems.push(error.problem);
      for (const name of lexicalNamesIn(node)) checker.scope.bindings.set(name, { kind: "refused" });
    }
}

export function statements(checker: Checker, nodes: readonly Node[]): void {
  hoist(checker, nodes);
  checkEach(checker, nodes);
}

function inBlock(checker: Checker, nodes: readonly Node[]): void {
  const [only] = nodes;
  const inner = nodes.length === 1 && only?.type === "BlockStatement" ? only.body : nodes;
  checker.inScope(() => statements(checker, inner));
}
