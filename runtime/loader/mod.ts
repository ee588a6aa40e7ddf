/** A mod as plain data, before and after compiling. It can cross a socket or go in a file as JSON. */

import { codeFrame, type Location, type Problem } from "../common/errors.ts";
import { caseKey, isJunk, whyUnportable } from "../common/file-names.ts";
import type { Program } from "../common/program.ts";
import type { Manifest } from "./manifest.ts";
import { packageAt } from "./packages.ts";

export const RESERVED_ID = "rocketthink";
const SCENARIOS_FOLDER = "scenarios";

export interface ModSource {
  readonly id: string;
  /** Each file's text, keyed by its forward-slash path inside the mod. A lone mod has one, such as `<id>.ts`. */
  readonly files: Readonly<Record<string, string>>;
}

/** A name that one module takes from another. */
export interface ImportEntry {
  readonly line: number;
  readonly specifier: string;
  readonly name: string;
  /** Present for a re-export. */
  readonly exportedAs?: string;
}

export interface ModuleNames {
  readonly imports: readonly ImportEntry[];
  readonly exportedTypes: readonly string[];
}

/** JSON files and added packages have no `names`. */
export type Module = { readonly code: string; readonly names?: ModuleNames } | { readonly problem: Problem };

export interface CompiledMod {
  readonly source: ModSource;
  /** Changes when the code or `mod.json` does. */
  readonly hash: string;
  readonly manifest: Manifest;
  /** A key of `modules`. */
  readonly main: string;
  /** Keyed by path from the mods folder, such as `lead/main.ts`. Faults name files by the same paths. */
  readonly modules: Readonly<Record<string, Module>>;
  /** Its `"use fast"` functions, if it has any. */
  readonly program?: Program;
  /** Every library that the mod needs, directly or indirectly. `linkMod` adds them. */
  readonly libraries?: readonly CompiledMod[];
  /** What is doubtful in `mod.json`. */
  readonly warnings?: readonly string[];
  /** Why the mod cannot be loaded, if that is known without running it. */
  readonly problem?: Problem;
}

export type ModChange =
  | { readonly type: "changed"; readonly mod: CompiledMod }
  /** The mod was saved with its text unchanged. This matters only to a mod in quarantine, which is then reloaded. */
  | { readonly type: "touched"; readonly id: string }
  | { readonly type: "removed"; readonly id: string };

/** @param hashes The hash of each mod that was there before, by id. */
export function changesSince(hashes: ReadonlyMap<string, string>, mods: readonly CompiledMod[]): ModChange[] {
  const ids = new Set(mods.map(({ source }) => source.id));
  return [
    ...[...hashes.keys()].filter((id) => !ids.has(id)).map((id): ModChange => ({ type: "removed", id })),
    ...mods
      .filter(({ source, hash }) => hashes.get(source.id) !== hash)
      .map((mod): ModChange => ({ type: "changed", mod })),
  ];
}

export function whyInvalidId(id: string): string | undefined {
  if (caseKey(id) === RESERVED_ID) return "is reserved";
  return whyUnportable(id) ?? (isJunk(id) ? "would be taken for an editor's temporary file" : undefined);
}

/** Returns the name of the scenario at this path inside a mod, if the path is a scenario's. */
export function scenarioNameOf(path: string): string | undefined {
  return new RegExp(`^${SCENARIOS_FOLDER}/(.*)\\.json$`).exec(path)?.[1];
}

/** The endings of a lone mod's file. */
export const SCRIPT_ENDING = /\.m?[jt]s$/;

export const isDeclarationFile = (path: string): boolean => /\.d\.m?ts$/.test(path);

export function isCodeFile(path: string): boolean {
  return /\.(m?[jt]s|json)$/.test(path) && !isDeclarationFile(path) && !path.startsWith(`${SCENARIOS_FOLDER}/`);
}

/** Returns the prefix of a mod's module paths: `<id>/`, or the empty string for a lone mod. */
export function rootOf({ id, files }: ModSource): string {
  const [only, ...others] = Object.keys(files);
  const isLone = others.length === 0 && only !== id && only?.replace(SCRIPT_ENDING, "") === id;
  return isLone ? "" : `${id}/`;
}

/** Finds a module as TypeScript would: by its exact path, with `.js` standing for `.ts`, or with no extension. */
export function findModule(modules: Readonly<Record<string, unknown>>, path: string): string | undefined {
  const spellings = [
    path,
    path.replace(/\.(m?)js$/, ".$1ts"),
    ...[".ts", ".js", "/index.ts", "/index.js", ".mts", ".mjs"].map((end) => path + end),
  ];
  return spellings.find((spelling) => Object.hasOwn(modules, spelling));
}

/** Returns the library that contains this file, or else the mod itself. */
export function ownerOf(mod: CompiledMod, file: string): CompiledMod {
  return mod.libraries?.find(({ modules }) => Object.hasOwn(modules, file)) ?? mod;
}

export function isInPackage(mod: CompiledMod, file: string): boolean {
  const { source } = ownerOf(mod, file);
  return packageAt(source.files, file.slice(rootOf(source).length)) !== undefined;
}

export function moduleOf(mod: CompiledMod, file: string): Module | undefined {
  const { modules } = ownerOf(mod, file);
  return Object.hasOwn(modules, file) ? modules[file] : undefined;
}

/** The text of a module as its author wrote it. */
export function sourceOf(mod: CompiledMod, file: string): string | undefined {
  const { source } = ownerOf(mod, file);
  const root = rootOf(source);
  const path = file.slice(root.length);
  return file.startsWith(root) && Object.hasOwn(source.files, path) ? source.files[path] : undefined;
}

export function codeFrameOf(mod: CompiledMod, { file, line }: Location): string | null {
  const text = file === null ? undefined : sourceOf(mod, file);
  return text === undefined || line === null ? null : codeFrame(text, line);
}

/**
 * Finds a line for an error that has none, by searching a module's source and skipping comments. Each needle is looked
 * for from the previous match onwards, and the last match is returned.
 */
export function locateText(mod: CompiledMod, file: string, ...needles: string[]): Location {
  const lines = sourceOf(mod, file)?.split("\n") ?? [];
  let found = -1;
  for (const needle of needles) {
    const next = lines.findIndex(
      (text, index) => index >= found && text.includes(needle) && !/^\s*(\/\/|\/?\*)/.test(text),
    );
    if (next >= 0) found = next;
  }
  return { file, line: found < 0 ? null : found + 1 };
}
