/** Hands a mod's scripts to the compiler of `"use fast"` functions, and edits them to fill the program's slots. */

import type { Node } from "@babel/types";
import { FILL_SLOT } from "../common/program.ts";
import type { Declaration, Sources } from "../compiler/index.ts";
import { joinPath, SDK_MODULE } from "./imports.ts";
import { findModule } from "./mod.ts";
import type { ParsedScript } from "./scripts.ts";
import { type Edit, endOf, insert, startOf, wrap } from "./syntax.ts";

/** Undefined stands for an `import()` whose specifier is worked out as the mod runs. */
function specifiersIn({ body, nodes }: ParsedScript): (string | undefined)[] {
  const textOf = (node: Node | undefined): string | undefined =>
    node?.type === "StringLiteral" ? node.value : undefined;
  const declared = body.flatMap((node) => ("source" in node && node.source ? textOf(node.source) : []));
  const calls = nodes.filter(({ node }) => node.type === "Import").map(({ parent }) => parent);
  return [...declared, ...calls.map((call) => textOf(call?.type === "CallExpression" ? call.arguments[0] : undefined))];
}

/**
 * Only the scripts that the main file leads to are compiled. Others are not published, and the program has to be the
 * same for whoever is sent the rest.
 */
export function sourcesOf(key: string, main: string, all: readonly ParsedScript[]): Sources {
  const byPath = Object.fromEntries(all.map((script) => [script.path, script]));
  const find = ({ path }: { path: string }, specifier: string): ParsedScript | undefined => {
    const joined = specifier.startsWith(".") ? joinPath(path, specifier) : undefined;
    return joined === undefined ? undefined : byPath[findModule(byPath, joined) ?? ""];
  };
  const reached = new Set(all.filter(({ path }) => path === main));
  for (const script of reached)
    for (const specifier of specifiersIn(script))
      for (const found of specifier === undefined ? all : [find(script, specifier)]) if (found) reached.add(found);
  return {
    key,
    scripts: all.filter((script) => reached.has(script)),
    findFile: (importer, specifier) => (specifier === SDK_MODULE ? "sdk" : find(importer, specifier)),
  };
}

export function editsToFill(key: string, declaration: Declaration, slot: number): Edit[] {
  const { name, node, file, statement } = declaration;
  const call = `${FILL_SLOT}(${JSON.stringify(key)}, ${slot}, `;
  // A function declaration is hoisted, so its compiled form has to be there from the first statement too.
  if (node.type === "FunctionDeclaration")
    return [insert(startOf(file.body[0] ?? node), `;${name} = ${call}${name});`)];
  if (declaration.kind === "function") return wrap(node, call, ")");
  if (declaration.kind === "enum") return [insert(endOf(statement), `;${call}0);`)];
  // An empty pattern declares nothing, and so can follow a declarator even in an export.
  return wrap(node, "", `, {} = [${call}${name})]`);
}
