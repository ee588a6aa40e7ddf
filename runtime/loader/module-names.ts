/** Lists the names that a module imports and the types that it exports, for `missing-export.ts` to explain a failure by. */

import type { Identifier, Node, StringLiteral } from "@babel/types";
import type { ImportEntry, ModuleNames } from "./mod.ts";
import { isTypeOnly, lineOf, type NodeInTree } from "./syntax.ts";

const nameOf = (node: Identifier | StringLiteral): string => (node.type === "Identifier" ? node.name : node.value);

function importedName(node: Node): string | undefined {
  if (node.type === "ImportDefaultSpecifier") return "default";
  if (node.type === "ImportSpecifier" && node.importKind !== "type") return nameOf(node.imported);
  return node.type === "ExportSpecifier" && node.exportKind !== "type" ? nameOf(node.local) : undefined;
}

function importEntryOf({ node, parent }: NodeInTree): ImportEntry | [] {
  const name = importedName(node);
  if (name === undefined || !parent || !("source" in parent) || parent.source?.type !== "StringLiteral") return [];
  if ("importKind" in parent && parent.importKind === "type") return [];
  const reExport = node.type === "ExportSpecifier" && { exportedAs: nameOf(node.exported) };
  return { line: lineOf(node), specifier: parent.source.value, name, ...reExport };
}

function exportedTypeOf({ node }: NodeInTree): string | [] {
  const declared = node.type === "ExportNamedDeclaration" && isTypeOnly(node) ? node.declaration : undefined;
  return declared && "id" in declared && declared.id?.type === "Identifier" ? declared.id.name : [];
}

export function namesOf(nodes: readonly NodeInTree[]): ModuleNames {
  const outer = nodes.filter(({ parent }) => parent?.type === "Program" || parent?.type.endsWith("Declaration"));
  return { imports: outer.flatMap(importEntryOf), exportedTypes: outer.flatMap(exportedTypeOf) };
}
