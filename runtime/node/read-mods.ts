/** Lists the mods in a folder, and reads them. The two steps are separate because listing is much cheaper. */

import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { runInNewContext } from "node:vm";
import { InputError } from "../common/errors.ts";
import { isJunk } from "../common/file-names.ts";
import { COMPILE_TIMEOUT_MESSAGE, COMPILE_TIMEOUT_MS, MAX_SOURCE_BYTES, MAX_SOURCE_FILES } from "../common/limits.ts";
import { decodeText } from "../common/text.ts";
import { compileMod } from "../loader/compile.ts";
import { unloadableMod } from "../loader/compile-files.ts";
import { MANIFEST_FILE } from "../loader/manifest.ts";
import { type CompiledMod, isCodeFile, type ModSource, SCRIPT_ENDING } from "../loader/mod.ts";
import type { CopiedZip } from "../packs/format.ts";
import { MAX_PACK_ENTRIES } from "../packs/limits.ts";

export interface ListedFile {
  /** The path relative to the mod's root, with forward slashes. */
  readonly path: string;
  readonly location: string;
  readonly stats: Stats;
}

export interface ModListing {
  readonly id: string;
  /** The mod's folder, or its lone file. */
  readonly location: string;
  readonly isLone: boolean;
  /** Every file that belongs to the mod, including READMEs and scenarios. */
  readonly files: readonly ListedFile[];
  readonly problem: string | undefined;
  /** Why `files` lacks some of the mod's files, if it does. The mod may load, but a copy of it would lose them. */
  readonly whyIncomplete?: string | undefined;
  /** The paths of links that lead outside the mod or to a folder, which are never followed. */
  readonly links?: readonly string[];
}

/** Bounds the walk of a folder that was never meant to be a mod. It leaves room for a full pack's folders. */
const MAX_ENTRIES = 2 * MAX_PACK_ENTRIES;

/** Files appear and vanish while an editor saves, so a file that cannot be examined is treated as missing. */
function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readNames(folder: string): string[] | undefined {
  return attempt(() => readdirSync(folder))
    ?.filter((name) => !isJunk(name))
    .sort();
}

const namesIn = (folder: string): string[] => readNames(folder) ?? [];

function staysInside(link: string, folder: string): boolean {
  const path = attempt(() => relative(realpathSync(folder), realpathSync(link)));
  return path !== undefined && path.split(sep)[0] !== ".." && !isAbsolute(path);
}

/** Lists the files under a folder that would belong to a mod there. */
export function listFiles(root: string): Pick<ModListing, "files" | "whyIncomplete" | "links"> {
  const files: ListedFile[] = [];
  const links: string[] = [];
  const folders = [""];
  let whyIncomplete: string | undefined;
  let entries = 0;
  for (const folder of folders) {
    const names = readNames(join(root, folder));
    if (!names) whyIncomplete ??= `its folder ${folder} cannot be read`;
    for (const name of names ?? []) {
      if (++entries > MAX_ENTRIES)
        return { files, links, whyIncomplete: `it has over the limit of ${MAX_ENTRIES} files and folders` };
      const location = join(root, folder, name);
      let stats = attempt(() => lstatSync(location));
      if (!stats)
        whyIncomplete ??= `${folder}${name} cannot be read${name.includes("\uFFFD") ? ", since its name is not UTF-8" : ""}`;
      else if (stats.isDirectory()) folders.push(`${folder}${name}/`);
      else if (stats.isSymbolicLink()) {
        stats = staysInside(location, root) ? attempt(() => statSync(location)) : undefined;
        if (!stats?.isFile()) links.push(folder + name);
      }
      const path = folder === "" && name.toLowerCase() === MANIFEST_FILE ? MANIFEST_FILE : folder + name;
      if (stats?.isFile()) files.push({ path: path.normalize("NFC"), location, stats });
    }
  }
  return { files, links, whyIncomplete };
}

/** Returns undefined if the file or folder of this name is not a mod. */
export function listMod(folder: string, name: string): ModListing | undefined {
  const location = join(folder, name);
  const stats = attempt(() => statSync(location));
  const path = name.normalize("NFC");
  if (stats?.isDirectory()) {
    const contents = listFiles(location);
    const has = (file: string): boolean => contents.files.some((listed) => listed.path === file);
    if (!has(MANIFEST_FILE) && !["ts", "js", "mts", "mjs"].some((ending) => has(`main.${ending}`))) return undefined;
    const problem = has(MANIFEST_FILE)
      ? undefined
      : `The folder has no ${MANIFEST_FILE}. The least that it needs is { "api": 1 }.`;
    return { id: path, location, isLone: false, ...contents, problem };
  }
  if (!stats?.isFile() || !SCRIPT_ENDING.test(name) || !isCodeFile(name)) return undefined;
  const lone = { id: path.replace(SCRIPT_ENDING, ""), location, isLone: true };
  if (staysInside(location, folder)) return { ...lone, files: [{ path, location, stats }], problem: undefined };
  return {
    ...lone,
    files: [],
    problem: `${name} links to a file outside the mods folder. Link the mod's folder, or copy the file.`,
  };
}

/**
 * Returns the listings, keyed by mod id. A folder that does not exist has no mods.
 * @param replaceable The locations of the mods that give way to another with their id, where two would be a mistake.
 * @param only Leaves out the names that cannot be this id's.
 */
export function listMods(folder: string, replaceable: readonly string[] = [], only = ""): Map<string, ModListing> {
  const listings = new Map<string, ModListing>();
  for (const name of namesIn(folder)) {
    const entry = name.normalize("NFC").startsWith(only) && listMod(folder, name);
    if (!entry) continue;
    const duplicate = listings.get(entry.id);
    if (duplicate && replaceable.includes(entry.location)) continue;
    const problem =
      duplicate && !replaceable.includes(duplicate.location)
        ? `Both ${relative(folder, duplicate.location)} and ${name} have this id. Rename or remove one.`
        : entry.problem;
    listings.set(entry.id, { ...entry, problem });
  }
  return listings;
}

export function listZips(folder: string): CopiedZip[] {
  return namesIn(folder).flatMap((name) => {
    const stats = /\.zip$/i.test(name) ? attempt(() => lstatSync(join(folder, name))) : undefined;
    return stats?.isFile() ? { name, stamp: `${name} ${stats.size} ${stats.mtimeMs}` } : [];
  });
}

/** Returns a string that changes whenever a file changes. Only the files that `isWatched` accepts are included. */
export function signatureOf({ location, problem, files }: ModListing, isWatched: (path: string) => boolean): string {
  const stamps = files.flatMap(({ path, stats }) =>
    isWatched(path) ? `${path} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : [],
  );
  return [location, problem, ...stamps].join("\n");
}

function readCode({ files }: ModListing): Record<string, string> {
  const code = files.filter(({ path }) => isCodeFile(path));
  // Files may be twice the limit, since UTF-16 takes two bytes a character. The loader applies the exact limit.
  if (code.reduce((sum, { stats }) => sum + stats.size, 0) > 2 * MAX_SOURCE_BYTES || code.length > MAX_SOURCE_FILES) {
    throw new InputError(`The mod's code is over the limit of ${MAX_SOURCE_BYTES} bytes in ${MAX_SOURCE_FILES} files.`);
  }
  return Object.fromEntries(
    code.map(({ path, location }) => {
      try {
        return [path, decodeText(readFileSync(location))];
      } catch (error) {
        throw new InputError(`Cannot read ${path}: ${(error as NodeJS.ErrnoException).code ?? error}.`);
      }
    }),
  );
}

export function compileWithTimeout(source: ModSource): CompiledMod {
  try {
    // No mod code runs in this context. `node:vm` is used because it is Node's only way to time out a synchronous call.
    return runInNewContext("compile()", { compile: () => compileMod(source) }, { timeout: COMPILE_TIMEOUT_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return unloadableMod(source, new InputError(COMPILE_TIMEOUT_MESSAGE));
  }
}

/** Never throws on bad input, but sets the mod's `problem`. */
export function readMod(listing: ModListing, compile = compileWithTimeout): CompiledMod {
  const { id, problem } = listing;
  try {
    if (problem) throw new InputError(problem);
    return compile({ id, files: readCode(listing) });
  } catch (error) {
    if (error instanceof InputError) return unloadableMod({ id, files: {} }, error);
    throw error;
  }
}

/** A mod in a later folder overrides a mod with the same id in an earlier folder. */
export function listModsIn(
  folders: readonly string[],
  replaceable?: readonly string[],
  only?: string,
): Map<string, ModListing> {
  return new Map(folders.flatMap((folder) => [...listMods(folder, replaceable, only)]));
}
