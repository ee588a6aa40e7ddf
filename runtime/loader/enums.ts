/** Writes TypeScript's enums as JavaScript. Sucrase mistakes their scope, their string members and some names. */

import type { Node, TSEnumDeclaration, TSEnumMember } from "@babel/types";
import { type Edit, endOf, isTypeOnly, type NodeInTree, parentsOf, replace, startOf } from "./syntax.ts";

const nameOf = ({ id }: TSEnumMember): string => (id.type === "Identifier" ? id.name : id.value);

/** A member with a value that is not a string can also be looked up by that value. */
const ADD_MEMBER = `let $last = -1; const $add = (name, value) => {
  $enum[name] = $last = value; if (typeof value !== "string") $enum[value] = name; return value; };`.replace("\n", "");

/**
 * @param statement The declaration, or the export around it.
 * @param earlier The members of earlier declarations of the same enum, if there are any.
 * @param isReferred Whether an initialiser could use this name for a member.
 */
function rewrite(
  { id, members }: TSEnumDeclaration,
  statement: Node,
  earlier: readonly string[] | undefined,
  isReferred: (name: string) => boolean,
): Edit[] {
  const declaration = `${statement.type === "ExportNamedDeclaration" ? "export " : ""}let ${id.name} = {};`;
  let pending = `;${earlier ? "" : declaration} (($enum) => { ${ADD_MEMBER} const { ${earlier?.filter(isReferred) ?? ""} } = $enum;`;
  let from = startOf(statement);
  const edits = members.map((member) => {
    const name = nameOf(member);
    const { initializer } = member;
    const call = `${isReferred(name) ? `const ${name} = ` : ""}$add(${JSON.stringify(name)}, `;
    const edit = replace(from, startOf(member), pending);
    [from, pending] = [endOf(member), ");"];
    return [
      edit,
      replace(startOf(member), initializer ? startOf(initializer) : from, initializer ? call : `${call}$last + 1`),
    ];
  });
  return [...edits.flat(), replace(from, endOf(statement), `${pending} })(${id.name});`)];
}

export function rewriteEnums(nodes: readonly NodeInTree[]): Edit[] {
  const parents = parentsOf(nodes);
  const referred = new Set<string>();
  const inInitialisers = new Set<Node | undefined>();
  for (const { node, parent } of nodes) {
    if (!inInitialisers.has(parent) && !(parent?.type === "TSEnumMember" && parent.initializer === node)) continue;
    inInitialisers.add(node);
    const isProperty = parent?.type === "MemberExpression" && parent.property === node && !parent.computed;
    if (node.type === "Identifier" && !isProperty) referred.add(node.name);
  }
  const enums = nodes.flatMap(({ node }) => (node.type === "TSEnumDeclaration" && !isTypeOnly(node) ? node : []));
  const declared = new Map<string, string[]>();
  return enums
    .sort((a, b) => startOf(a) - startOf(b))
    .flatMap((node) => {
      const parent = parents.get(node) as Node;
      const statement = parent.type === "ExportNamedDeclaration" ? parent : node;
      const scope = parents.get(statement) as Node;
      const key = `${scope.type} ${startOf(scope)} ${node.id.name}`;
      const earlier = declared.get(key);
      declared.set(key, [...(earlier ?? []), ...node.members.map(nameOf)]);
      return rewrite(node, statement, earlier, (name) => referred.has(name));
    });
}
