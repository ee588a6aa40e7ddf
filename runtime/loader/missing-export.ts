/** Finds the import or re-export that asks for a missing export, since QuickJS's error gives no line. */

import type { Identifier, Node, StringLiteral } from "@babel/types";
import type { Problem } from "../common/errors.ts";
import { COMMONJS_HINT, findImport } from "./imports.ts";
import { type CompiledMod, isInPackage, sourceOf } from "./mod.ts";
import { isTypeOnly, lineOf, type NodeInTree, parseNodes } from "./syntax.ts";

const MISSING_EXPORT = /^SyntaxError: Could not find export '(.*?)' in module '(.*)'/;

/** A name that one module takes from another. */
interface ImportEntry {
  readonly file: string;
  readonly line: number;
  readonly from: string;
  readonly name: string;
  readonly exportedAs: string | undefined;
}

const nameOf = (node: Identifier | StringLiteral): string => (node.type === "Identifier" ? node.name : node.value);

const nodesOf = (mod: CompiledMod, file: string): NodeInTree[] =>
  isInPackage(mod, file) ? [] : (parseNodes(file, sourceOf(mod, file) ?? "") ?? []);

function importedName(node: Node): string | undefined {
  if (node.type === "ImportDefaultSpecifier") return "default";
  if (node.type === "ImportSpecifier" && node.importKind !== "type") return nameOf(node.imported);
  return node.type === "ExportSpecifier" && node.exportKind !== "type" ? nameOf(node.local) : undefined;
}

function importEntriesOf(mod: CompiledMod, file: string): ImportEntry[] {
  return nodesOf(mod, file).flatMap(({ node, parent }) => {
    const name = importedName(node);
    if (name === undefined || !parent || !("source" in parent) || parent.source?.type !== "StringLiteral") return [];
    if ("importKind" in parent && parent.importKind === "type") return [];
    const exportedAs = node.type === "ExportSpecifier" ? nameOf(node.exported) : undefined;
    const from = findImport(mod, file, parent.source.value);
    // An import that holds only types is stripped, and need not resolve.
    return typeof from === "string" ? { file, line: lineOf(node), from, name, exportedAs } : [];
  });
}

function hintFor(mod: CompiledMod, { from, name }: ImportEntry): string | undefined {
  const isType = nodesOf(mod, from).some(({ node }) => {
    const declared = node.type === "ExportNamedDeclaration" && isTypeOnly(node) ? node.declaration : undefined;
    return declared && "id" in declared && declared.id?.type === "Identifier" && declared.id.name === name;
  });
  if (isType) return `${name} is a type: write \`export type { ${name} }\` or \`import type { ${name} }\`.`;
  const isCommonJs = !isInPackage(mod, from) && /\bmodule\.exports\b|\bexports\.\w+ *=/.test(sourceOf(mod, from) ?? "");
  return isCommonJs ? COMMONJS_HINT : undefined;
}

/** Returns undefined unless the message is QuickJS's for a missing export. */
export function describeMissingExport(
  message: string,
  mod: CompiledMod,
  files: readonly string[],
): Problem | undefined {
  const [, name, module] = MISSING_EXPORT.exec(message) ?? [];
  if (module === undefined) return undefined;
  const entries = files.flatMap((file) => importEntriesOf(mod, file));
  // For a re-export, QuickJS names the module that passes the name on, and not the one that lacks it.
  const entry =
    entries.find(({ file, exportedAs }) => file === module && exportedAs === name) ??
    entries.find((other) => other.from === module && other.name === name);
  if (!entry) return undefined;
  const { file, line } = entry;
  const cause = `SyntaxError: Could not find export '${entry.name}' in module '${entry.from}'`;
  const hint = hintFor(mod, entry);
  return { file, line, message: hint ? `${cause}. ${hint}` : cause };
}
