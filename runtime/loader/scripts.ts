/** Parses a mod's scripts. */

import type { Script } from "../compiler/index.ts";
import { isCodeFile, type ModSource, rootOf } from "./mod.ts";
import { packageAt } from "./packages.ts";
import { isTypeScript, type NodeInTree, parseNodes } from "./syntax.ts";

export interface ParsedScript extends Script {
  readonly nodes: readonly NodeInTree[];
}

export type Files = readonly (readonly [path: string, text: string])[];

export const isJson = (path: string): boolean => path.endsWith(".json");

function parseScript(path: string, text: string): ParsedScript {
  const nodes = parseNodes(path, text) ?? [];
  const program = nodes[0]?.node;
  return { path, text, nodes, body: program?.type === "Program" ? program.body : [] };
}

/** An added package's JavaScript is loaded as it is. */
export function parseScripts(source: ModSource, files: Files = Object.entries(source.files)): ParsedScript[] {
  const root = rootOf(source);
  const isBundle = (path: string): boolean => packageAt(source.files, path) !== undefined && !isTypeScript(path);
  return files
    .filter(([path]) => isCodeFile(path) && !isJson(path) && !isBundle(path))
    .map(([path, text]) => parseScript(root + path, text));
}
