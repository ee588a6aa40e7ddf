/** A parsed file, and the error by which the checker refuses a part of it. */

import type { ArrowFunctionExpression, ClassMethod, FunctionDeclaration, FunctionExpression, Node } from "@babel/types";
import type { Problem } from "../../common/errors.ts";
import { DIRECTIVE } from "../../common/program.ts";

export interface SourceFile {
  readonly path: string;
  readonly text: string;
  readonly body: readonly Node[];
  /** One of the SDK's own files, whose lines are not the author's. */
  readonly isSdk?: true;
}

export type FunctionNode = FunctionDeclaration | FunctionExpression | ArrowFunctionExpression | ClassMethod;

/** It is not an Error, whose stack trace would be wasted. One with no problem follows from an earlier refusal. */
export class Refusal {
  constructor(readonly problem?: Problem) {}
}

export const lineOf = (node: Node): number => node.loc?.start.line ?? 1;

export function problemAt({ path }: SourceFile, node: Node, message: string): Problem {
  return { file: path, line: lineOf(node), message: `"${DIRECTIVE}": ${message}` };
}

export function refuseAt(file: SourceFile, node: Node, message: string): never {
  throw new Refusal(problemAt(file, node, message));
}

/** Returns undefined if `work` is refused. */
export function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

const MAX_QUOTED = 40;

export function quote({ text }: SourceFile, { start, end }: Node): string {
  const whole = text.slice(start ?? 0, Math.min(end ?? 0, (start ?? 0) + MAX_QUOTED + 1)).replace(/\s+/g, " ");
  return `\`${whole.length > MAX_QUOTED ? `${whole.slice(0, MAX_QUOTED)}…` : whole}\``;
}

/** Looks through parentheses, and through what only the type checker reads. */
export function bare(node: Node): Node {
  let inner = node;
  while (
    inner.type === "ParenthesizedExpression" ||
    inner.type === "TSAsExpression" ||
    inner.type === "TSSatisfiesExpression" ||
    inner.type === "TSNonNullExpression" ||
    inner.type === "TSTypeAssertion"
  )
    inner = inner.expression;
  return inner;
}

export function isFunction(node: Node): node is Exclude<FunctionNode, ClassMethod> {
  const { type } = node;
  return type === "ArrowFunctionExpression" || type === "FunctionExpression" || type === "FunctionDeclaration";
}

/** The name of a key or a member that is not computed. */
export function keyOf(key: Node, isComputed?: boolean | null): string | undefined {
  if (key.type === "StringLiteral") return key.value;
  return key.type === "Identifier" && !isComputed ? key.name : undefined;
}

/** The names that a pattern declares or assigns. */
export function namesIn(pattern: Node | null | undefined): string[] {
  const node = pattern && bare(pattern);
  if (node?.type === "Identifier") return [node.name];
  if (node?.type === "ArrayPattern") return node.elements.flatMap(namesIn);
  if (node?.type === "ObjectPattern") return node.properties.flatMap(namesIn);
  if (node?.type === "ObjectProperty") return namesIn(node.value);
  if (node?.type === "AssignmentPattern") return namesIn(node.left);
  return node?.type === "RestElement" ? namesIn(node.argument) : [];
}

/** Every node under this one, and itself. It does not recur, since the nesting has not been checked yet. */
export function nodesIn(root: Node, skips: (node: Node) => boolean = () => false): Node[] {
  const nodes = [root];
  const add = (child: Node | null): unknown => typeof child?.type === "string" && !skips(child) && nodes.push(child);
  for (const node of nodes) {
    if (node.type === "Identifier" || node.type === "NumericLiteral") continue;
    for (const key in node) {
      const child = node[key as keyof Node] as unknown;
      if (Array.isArray(child)) child.forEach(add);
      else if (typeof child === "object") add(child as Node | null);
    }
  }
  return nodes;
}
