/** Writes TypeScript's enums as JavaScript. Sucrase mistakes their scope, their string members and some names. */

import type { Node, TSEnumDeclaration, TSEnumMember } from "@babel/types";
import { type Edit, endOf, insert, isTypeOnly, type NodeInTree, parentsOf, replace, startOf } from "./syntax.ts";

const nameOf = ({ id }: TSEnumMember): string => (id.type === "Identifier" ? id.name : id.value);

/** A member with a value that is not a string can also be looked up by that value. */
const ADD_MEMBER = `let $last = -1; const $add = (name, value) => {
  $enum[name] = $last = value; if (typeof value !== "string") $enum[value] = name; return value; };`.replace("\n", "");

/**
 * @param statement The declaration, or the export around it.
 * @param earlier The members of earlier declarations of the same enum, if there are any.
 * @param isReferred Whether an initialiser could use this name for a member.
 * @param hoistTo The offset at which the enum is made, if that is not where it is declared.
 */
function rewrite(
  { id, members }: TSEnumDeclaration,
  statement: Node,
  earlier: readonly string[] | undefined,
  isReferred: (name: string) => boolean,
  hoistTo: number | undefined,
): Edit[] {
  const declaration = earlier
    ? ""
    : `${statement.type === "ExportNamedDeclaration" ? "export " : ""}let ${id.name} = {};`;
  const filler = `$fill${startOf(statement)}`;
  const making = insert(hoistTo ?? startOf(statement), `;${declaration} ${filler}(${id.name});`);
  let pending = `;function ${filler}($enum) { ${ADD_MEMBER} const { ${earlier?.filter(isReferred) ?? ""} } = $enum;`;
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
  return [making, ...edits.flat(), replace(from, endOf(statement), `${pending} }`)];
}

export function rewriteEnums(nodes: readonly NodeInTree[]): Edit[] {
  if (!nodes.some(({ node }) => node.type === "TSEnumDeclaration")) return [];
  const parents = parentsOf(nodes);
  /** The names that each enum's initialisers use. */
  const namesUsed = new Map<Node, string[]>();
  const owners = new Map<Node | undefined, Node>();
  for (const { node, parent } of nodes) {
    const isInitialiser = parent?.type === "TSEnumMember" && parent.initializer === node;
    const owner = isInitialiser ? parents.get(parent) : owners.get(parent);
    if (!owner) continue;
    owners.set(node, owner);
    const isProperty = parent?.type === "MemberExpression" && parent.property === node && !parent.computed;
    if (!namesUsed.has(owner)) namesUsed.set(owner, []);
    if (node.type === "Identifier" && !isProperty) namesUsed.get(owner)?.push(node.name);
  }
  const enums = nodes.flatMap(({ node }) => (node.type === "TSEnumDeclaration" && !isTypeOnly(node) ? node : []));
  const declared = new Map<string, string[]>();
  const hoisted = new Set(["Infinity", "NaN"]);
  return enums
    .sort((a, b) => startOf(a) - startOf(b))
    .flatMap((node) => {
      const parent = parents.get(node) as Node;
      const statement = parent.type === "ExportNamedDeclaration" ? parent : node;
      const scope = parents.get(statement) as Node;
      const key = `${scope.type} ${startOf(scope)} ${node.id.name}`;
      const earlier = declared.get(key);
      const members = [...(earlier ?? []), ...node.members.map(nameOf)];
      declared.set(key, members);
      // TypeScript writes a `const enum`'s values into the code that uses them, so that code may come first. The enum
      // is therefore made at the top of its block, unless it needs a variable that is not there yet.
      const [used, own] = [new Set(namesUsed.get(node)), new Set([node.id.name, ...members])];
      const needsNothing = [...used].every((name) => own.has(name) || hoisted.has(name));
      const first = "body" in scope && Array.isArray(scope.body) ? scope.body[0] : undefined;
      const hoistTo =
        node.const && needsNothing && first && (!earlier || hoisted.has(node.id.name)) ? startOf(first) : undefined;
      if (hoistTo === undefined) hoisted.delete(node.id.name);
      else hoisted.add(node.id.name);
      return rewrite(node, statement, earlier, (name) => used.has(name), hoistTo);
    });
}
