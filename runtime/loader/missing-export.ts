/** Finds the import or re-export that asks for a name which its module lacks. QuickJS gives no line for one. */

import type { Identifier, Node, StringLiteral } from "@babel/types";
import { InputError, type Problem } from "../common/errors.ts";
import { COMMONJS_HINT, resolveImport } from "./imports.ts";
import { type CompiledMod, isInPackage, sourceOf } from "./mod.ts";
import { isTypeOnly, lineOf, type NodeInTree, parseNodes } from "./syntax.ts";

const MISSING_EXPORT = /^SyntaxError: Could not find export '(.*?)' in module '(.*)'/;

/** A name that one module takes from another. */
interface Request {
  readonly file: string;
  readonly line: number;
  readonly from: string;
  readonly name: string;
  readonly exportedAs: string | undefined;
}

const nameOf = (node: Identifier | StringLiteral): string => (node.type === "Identifier" ? node.name : node.value);

const nodesOf = (mod: CompiledMod, file: string): NodeInTree[] =>
  isInPackage(mod, file) ? [] : (parseNodes(file, sourceOf(mod, file) ?? "") ?? []);

function requestedName(node: Node): string | undefined {
  if (node.type === "ImportDefaultSpecifier") return "default";
  if (node.type === "ImportSpecifier" && node.importKind !== "type") return nameOf(node.imported);
  return node.type === "ExportSpecifier" && node.exportKind !== "type" ? nameOf(node.local) : undefined;
}

function requestsOf(mod: CompiledMod, file: string): Request[] {
  return nodesOf(mod, file).flatMap(({ node, parent }) => {
    const name = requestedName(node);
    if (name === undefined || !parent || !("source" in parent) || parent.source?.type !== "StringLiteral") return [];
    if ("importKind" in parent && parent.importKind === "type") return [];
    const exportedAs = node.type === "ExportSpecifier" ? nameOf(node.exported) : undefined;
    try {
      return { file, line: lineOf(node), from: resolveImport(mod, file, parent.source.value), name, exportedAs };
    } catch (error) {
      // An import that holds only types is stripped, and need not resolve.
      if (error instanceof InputError) return [];
      throw error;
    }
  });
}

function hintFor(mod: CompiledMod, { from, name }: Request): string | undefined {
  const isType = nodesOf(mod, from).some(({ node }) => {
    const declared = node.type === "ExportNamedDeclaration" && isTypeOnly(node) ? node.declaration : undefined;
    return declared && "id" in declared && declared.id?.type === "Identifier" && declared.id.name === name;
  });
  if (isType) return `${name} is a type: write \`export type { ${name} }\` or \`import type { ${name} }\`.`;
  const isCommonJs = !isInPackage(mod, from) && /\bmodule\.exports\b|\bexports\.\w+ *=/.test(sourceOf(mod, from) ?? "");
  return isCommonJs ? COMMONJS_HINT : undefined;
}

/** Returns undefined for any other message. */
export function describeMissingExport(
  message: string,
  mod: CompiledMod,
  files: readonly string[],
): Problem | undefined {
  const [, name, module] = MISSING_EXPORT.exec(message) ?? [];
  if (module === undefined) return undefined;
  const requests = files.flatMap((file) => requestsOf(mod, file));
  // For a re-export, QuickJS names the module that passes the name on, and not the one that lacks it.
  const request =
    requests.find(({ file, exportedAs }) => file === module && exportedAs === name) ??
    requests.find((other) => other.from === module && other.name === name);
  if (!request) return undefined;
  const { file, line } = request;
  const cause = `SyntaxError: Could not find export '${request.name}' in module '${request.from}'`;
  const hint = hintFor(mod, request);
  return { file, line, message: hint ? `${cause}. ${hint}` : cause };
}
