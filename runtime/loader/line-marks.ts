/**
 * Edits that let a fault name its own line.
 *
 * QuickJS records a line for most expressions, but none for a loop's jump, a destructuring pattern or a class. It does
 * record one for the statement `0;`, and then optimises that statement away, so such a mark costs no ops.
 */

import type { Node } from "@babel/types";
import { THROW_MARK } from "../common/throw-mark.ts";
import { assignmentsToConstants } from "./constants.ts";
import { type Edit, isTypeOnly, lineOf, type NodeInTree, startOf, wrap } from "./syntax.ts";

const LOOPS = ["WhileStatement", "DoWhileStatement", "ForStatement", "ForInStatement", "ForOfStatement"];
const STATEMENT_LISTS = ["Program", "BlockStatement", "StaticBlock", "SwitchCase"];
const BUILT_IN_ERROR = /^(Type|Range|Syntax|Reference)?Error$/;

const startsWithSpread = (node: Node | null | undefined): boolean =>
  node?.type === "ArrayExpression" && node.elements[0]?.type === "SpreadElement";

function needsMark(node: Node): boolean {
  if (isTypeOnly(node)) return false;
  if (node.type === "LabeledStatement") return needsMark(node.body);
  if (node.type === "ExportNamedDeclaration") return Boolean(node.declaration && needsMark(node.declaration));
  if (node.type === "VariableDeclaration")
    return node.declarations.some(({ id, init }) => id.type !== "Identifier" || startsWithSpread(init));
  return node.type === "ClassDeclaration" || LOOPS.includes(node.type);
}

function markThrow(file: string, { argument }: Node & { type: "ThrowStatement" }, line: number): Edit[] {
  const isNew = argument.type === "NewExpression";
  if (isNew && argument.callee.type === "Identifier" && BUILT_IN_ERROR.test(argument.callee.name)) return [];
  return wrap(argument, ` ${THROW_MARK}(${JSON.stringify(`${file}:${line}`)}, ${isNew}, (`, "))");
}

export function markLines(file: string, nodes: readonly NodeInTree[]): Edit[] {
  // QuickJS drops the code after such an assignment, which always throws, and gives it the last dropped line. A branch
  // around the assignment keeps that code.
  // A statement must not start with a parenthesis, which would continue a line above that has no semicolon.
  const statementStarts = new Set(
    nodes.flatMap(({ node }) => (node.type === "ExpressionStatement" ? startOf(node) : [])),
  );
  const branches = assignmentsToConstants(nodes).flatMap((node) =>
    wrap(node, `${statementStarts.has(startOf(node)) ? "0, " : ""}(!{} || (`, "))"),
  );
  const marks = nodes.flatMap(({ node, parent }) => {
    if (node.type === "ThrowStatement") return markThrow(file, node, lineOf(node));
    if (!parent || !needsMark(node)) return [];
    // The first semicolon ends a statement on the line above that has none.
    if (STATEMENT_LISTS.includes(parent.type)) return wrap(node, ";0;");
    const isSoleBody = node.type.endsWith("Statement") && parent.type !== "LabeledStatement";
    return isSoleBody ? wrap(node, "{0;", "}") : [];
  });
  return [...marks, ...branches];
}
