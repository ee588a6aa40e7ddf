/** Reads the files that a user names, and turns system errors into InputErrors that name the file. */

import { lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import stubbornFs from "stubborn-fs";
import { decodeText, InputError, inFile, inMiB, type ModListing } from "#runtime";

const MAX_TEXT_BYTES = 16 * 1024 * 1024;

export const FILE_ERRORS: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder, not a file.",
  ENOTDIR: "Part of the path is a file, not a folder.",
  EACCES: "Permission was denied.",
  EPERM: "Permission was denied.",
  EBUSY: "Another program is using it.",
  ELOOP: "It is a link that leads back to itself.",
  ENOSPC: "The disk is full.",
};

/** Returns the path relative to the current folder if it is inside that folder, and otherwise unchanged. */
export function displayPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  return fromHere.startsWith("..") || isAbsolute(fromHere) ? path : fromHere || ".";
}

export function withFile<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === undefined ? error : new InputError(FILE_ERRORS[code] ?? message, inFile(file));
  }
}

/** Two paths have the same identity if they are one file, by a link or by a difference of case. */
export function identityOf(file: string): string | undefined {
  const stats = withFile(file, () => statSync(file, { bigint: true, throwIfNoEntry: false }));
  return stats?.isFile() ? `${stats.dev} ${stats.ino || realpathSync.native(file)}` : undefined;
}

/** Returns the first link on the way down from a folder to a path inside it, which need not exist. */
export function linkOnPath(folder: string, path: string): string | undefined {
  const names = relative(folder, path).split(sep);
  const steps = names.map((_, index) => join(folder, ...names.slice(0, index + 1)));
  return steps.find((step) => withFile(step, () => lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink()));
}

/** The files that this process has read with `readBytes`, so that no output is written over one. */
export const filesRead = new Set<string>();

export function readBytes(file: string, maxBytes: number): Uint8Array {
  filesRead.add(file);
  return withFile(file, () => {
    if (statSync(file).size > maxBytes)
      throw new InputError(`The file is over the limit of ${inMiB(maxBytes)}.`, inFile(file));
    return readFileSync(file);
  });
}

export function readText(file: string): string {
  return decodeText(readBytes(file, MAX_TEXT_BYTES));
}

export function readListed(files: ModListing["files"]): Map<string, Uint8Array> {
  return new Map(files.map(({ path, location }) => [path, withFile(location, () => readFileSync(location))]));
}

/** On Windows a virus scanner or an indexer can hold a new file open for a moment, which fails a rename. */
const RENAME_TIMEOUT_MS = 2000;

export function rename(from: string, to: string): void {
  stubbornFs.retry.renameSync({ timeout: RENAME_TIMEOUT_MS })(from, to);
}

/** Reads every file under a folder, keyed by its path from the folder, with forward slashes. */
export function readTree(folder: string): Map<string, Buffer> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(paths.map((path) => [relative(folder, path).replaceAll(sep, "/"), readFileSync(path)]));
}

/** With `readTree`, this replaces `cpSync`, which fails on non-ASCII paths on Windows (nodejs/node#61878). */
export function writeTree(
  folder: string,
  files: Iterable<readonly [path: string, content: Uint8Array | string]>,
): void {
  for (const [path, content] of files) {
    const file = join(folder, path);
    withFile(displayPath(file), () => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    });
  }
}
