/**
 * Writes the parts of a TypeScript class that Sucrase mistakes. Sucrase assigns parameter properties after whichever
 * `super` it meets first or last, and takes a member that is named like a modifier for that modifier.
 */

import type { ClassMethod, Node } from "@babel/types";
import { type Edit, insert, type NodeInTree, parentsOf, replace, startOf, wrap } from "./syntax.ts";

const MODIFIER = /^(abstract|accessor|async|declare|get|override|private|protected|public|readonly|set|static)$/;

function parameterProperties(method: ClassMethod, body: Node, superCalls: readonly Node[]): Edit[] {
  const properties = method.params.filter((parameter) => parameter.type === "TSParameterProperty");
  if (properties.length === 0) return [];
  const names = properties.map(({ parameter }) => {
    const target = parameter.type === "AssignmentPattern" ? parameter.left : parameter;
    return target.type === "Identifier" ? target.name : "";
  });
  const assignments = names.map((name) => `this.${name} = ${name}`).join(", ");
  return [
    // They are the class's first fields, as TypeScript declares them.
    insert(startOf(body) + 1, names.map((name) => `"${name}";`).join("")),
    ...properties.map((property) => replace(startOf(property), startOf(property.parameter), "")),
    ...(superCalls.length === 0
      ? [insert(startOf(method.body) + 1, `${assignments};`)]
      : superCalls.flatMap((call) => wrap(call, "(", `, ${assignments}, this)`))),
  ];
}

export function rewriteClasses(nodes: readonly NodeInTree[]): Edit[] {
  const calls = nodes.filter(({ node }) => node.type === "CallExpression" && node.callee.type === "Super");
  const parents = parentsOf(calls.length > 0 ? nodes : []);
  const superCalls = new Map<Node | undefined, Node[]>();
  for (const { node } of calls) {
    let owner: Node | undefined = node;
    while (owner && owner.type !== "ClassMethod") owner = parents.get(owner);
    superCalls.set(owner, [...(superCalls.get(owner) ?? []), node]);
  }
  const members = nodes.filter(({ node, parent }) => parent?.type === "ClassBody" || node.type === "ObjectMethod");
  return members.flatMap(({ node, parent }) => {
    if (!parent || !("key" in node) || ("computed" in node && node.computed)) return [];
    const { key } = node;
    if (key.type === "Identifier" && MODIFIER.test(key.name))
      return replace(startOf(key), startOf(key) + key.name.length, `"${key.name}"`);
    return node.type === "ClassMethod" ? parameterProperties(node, parent, superCalls.get(node) ?? []) : [];
  });
}
