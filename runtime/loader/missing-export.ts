/**
 * Finds the import or re-export that asks for a missing export, since QuickJS's error gives no line. It reads what the
 * compiler noted and parses nothing, so that a game with precompiled mods needs no parser.
 */

import type { Problem } from "../common/errors.ts";
import { COMMONJS_HINT, findImport } from "./imports.ts";
import { type CompiledMod, type ImportEntry, isInPackage, type ModuleNames, moduleOf, sourceOf } from "./mod.ts";

const MISSING_EXPORT = /^SyntaxError: Could not find export '(.*?)' in module '(.*)'/;

interface ResolvedImport extends ImportEntry {
  readonly file: string;
  readonly from: string;
}

function namesIn(mod: CompiledMod, file: string): ModuleNames | undefined {
  const module = moduleOf(mod, file);
  return module && "names" in module ? module.names : undefined;
}

function importsOf(mod: CompiledMod, file: string): ResolvedImport[] {
  return (namesIn(mod, file)?.imports ?? []).flatMap((entry) => {
    const from = findImport(mod, file, entry.specifier);
    // An import that holds only types is stripped, and need not resolve.
    return typeof from === "string" ? { ...entry, file, from } : [];
  });
}

function hintFor(mod: CompiledMod, { from, name }: ResolvedImport): string | undefined {
  if (namesIn(mod, from)?.exportedTypes.includes(name))
    return `${name} is a type: write \`export type { ${name} }\` or \`import type { ${name} }\`.`;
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
  const entries = files.flatMap((file) => importsOf(mod, file));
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
