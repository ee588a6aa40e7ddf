/** Finds the assignments whose target is a constant or an import. */

import type { Node } from "@babel/types";
import { type NodeInTree, parentsOf } from "./syntax.ts";

function namesIn(pattern: Node | null | undefined): string[] {
  if (pattern?.type === "Identifier") return [pattern.name];
  if (pattern?.type === "ArrayPattern") return pattern.elements.flatMap(namesIn);
  if (pattern?.type === "ObjectPattern") return pattern.properties.flatMap(namesIn);
  if (pattern?.type === "ObjectProperty") return namesIn(pattern.value);
  if (pattern?.type === "AssignmentPattern") return namesIn(pattern.left);
  return pattern?.type === "RestElement" ? namesIn(pattern.argument) : [];
}

/** The patterns that a node declares, and whether they are constant. A function declares its parameters. */
function declaredBy(node: Node): [patterns: readonly (Node | null | undefined)[], isConstant: boolean] {
  if (node.type === "VariableDeclaration") return [node.declarations.map(({ id }) => id), node.kind === "const"];
  if (node.type === "ImportDeclaration") return [node.specifiers.map(({ local }) => local), true];
  if (node.type === "CatchClause") return [[node.param], false];
  return ["params" in node ? node.params : [], false];
}

/** A `var` is taken to belong to its block, so one that shadows a constant can be mistaken for that constant. */
export function assignmentsToConstants(nodes: readonly NodeInTree[]): Node[] {
  const parents = parentsOf(nodes);
  const scopes = new Map<Node | undefined, Map<string, boolean>>();
  for (const { node, parent } of nodes) {
    const [patterns, isConstant] = declaredBy(node);
    const holder = parent?.type === "ExportNamedDeclaration" ? parents.get(parent) : parent;
    const scope = node.type === "VariableDeclaration" || node.type === "ImportDeclaration" ? holder : node;
    for (const name of patterns.flatMap(namesIn))
      scopes.set(scope, (scopes.get(scope) ?? new Map()).set(name, isConstant));
  }
  const isConstant = (name: string, from: Node): boolean => {
    let scope: Node | undefined = from;
    while (scope && !scopes.get(scope)?.has(name)) scope = parents.get(scope);
    return scopes.get(scope)?.get(name) ?? false;
  };
  return nodes.flatMap(({ node }) => {
    const target = node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" && node.argument;
    return target && namesIn(target).some((name) => isConstant(name, node)) ? node : [];
  });
}
