/** A mod as plain data, before and after compiling. It can cross a socket or go in a file as JSON. */

import { codeFrame, type Location, type Problem } from "../common/errors.ts";
import { caseKey, isJunk, whyUnportable } from "../common/file-names.ts";
import type { Manifest } from "./manifest.ts";

export const RESERVED_ID = "rocketthink";
const SCENARIOS_FOLDER = "scenarios";

export interface ModSource {
  readonly id: string;
  /** Text by path inside the mod, with forward slashes. A lone mod is the one file `<id>.ts` or `<id>.js`. */
  readonly files: Readonly<Record<string, string>>;
}

export type Module = { readonly code: string } | { readonly problem: Problem };

export interface CompiledMod {
  readonly source: ModSource;
  /** Changes when the code or `mod.json` does. */
  readonly hash: string;
  readonly manifest: Manifest;
  /** A key of `modules`. */
  readonly main: string;
  /** By path from the mods folder, such as `lead/main.ts`, which is also how faults name files. */
  readonly modules: Readonly<Record<string, Module>>;
  /** Every library that it needs, directly or not. Linking adds them. */
  readonly libraries?: readonly CompiledMod[];
  /** Why it cannot be loaded, where that is known without running it. */
  readonly problem?: Problem;
}

export type ModChange =
  | { readonly type: "changed"; readonly mod: CompiledMod }
  /** The mod was saved with the same text, which matters only if it is in quarantine. */
  | { readonly type: "touched"; readonly id: string }
  | { readonly type: "removed"; readonly id: string };

export function whyInvalidId(id: string): string | undefined {
  if (caseKey(id) === RESERVED_ID) return "is reserved";
  return whyUnportable(id) ?? (isJunk(id) ? "would be taken for an editor's temporary file" : undefined);
}

/** Returns the name of the scenario at this path inside a mod, if the path is a scenario's. */
export function scenarioNameOf(path: string): string | undefined {
  return new RegExp(`^${SCENARIOS_FOLDER}/(.*)\\.json$`).exec(path)?.[1];
}

export function isCodeFile(path: string): boolean {
  return /\.(m?[jt]s|json)$/.test(path) && !path.endsWith(".d.ts") && !path.startsWith(`${SCENARIOS_FOLDER}/`);
}

/** What the paths of a mod's modules start with. */
export function rootOf({ id, files }: ModSource): string {
  const [only, ...others] = Object.keys(files);
  const isLone = others.length === 0 && (only === `${id}.ts` || only === `${id}.js`);
  return isLone ? "" : `${id}/`;
}

/** Finds a module as TypeScript would: with its own ending, with `.js` for `.ts`, or with none. */
export function findModule(modules: CompiledMod["modules"], path: string): string | undefined {
  const spellings = [
    path,
    path.replace(/\.(m?)js$/, ".$1ts"),
    ...[".ts", ".js", "/index.ts", "/index.js"].map((end) => path + end),
  ];
  return spellings.find((spelling) => Object.hasOwn(modules, spelling));
}

/** The mod itself or one of its libraries, whichever has this file. */
export function ownerOf(mod: CompiledMod, file: string): CompiledMod {
  return mod.libraries?.find(({ modules }) => Object.hasOwn(modules, file)) ?? mod;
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

const LOOP_START = /^\s*(for|while|do)\b/;
const HAS_NO_CODE = /^\s*($|\/\/)/;

/** Stopped on its way back to the top of a loop, QuickJS names the line before that loop. */
export function locateOverrun(mod: CompiledMod, { file, line }: Location): Location {
  if (file === null || line === null) return { file, line };
  const [named = "", ...below] =
    sourceOf(mod, file)
      ?.split("\n")
      .slice(line - 1) ?? [];
  const next = below.findIndex((code) => !HAS_NO_CODE.test(code));
  const isAboveLoop = !LOOP_START.test(named) && LOOP_START.test(below[next] ?? "");
  return { file, line: isAboveLoop ? line + 1 + next : line };
}

/** Where some text first stands in a module, for complaints that come with no line of their own. */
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
