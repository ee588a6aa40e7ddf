/** Reads the files that a user names, and turns system errors into InputErrors that name the file. */

import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { decodeText, InputError, inFile, inMiB } from "#runtime";

const MAX_TEXT_BYTES = 16 * 1024 * 1024;

export const FILE_ERRORS: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder, not a file.",
  ENOTDIR: "Part of the path is a file, not a folder.",
  EACCES: "Permission was denied.",
  EPERM: "Permission was denied.",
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

export function readBytes(file: string, maxBytes: number): Uint8Array {
  return withFile(file, () => {
    if (statSync(file).size > maxBytes)
      throw new InputError(`The file is over the limit of ${inMiB(maxBytes)}.`, inFile(file));
    return readFileSync(file);
  });
}

export function readText(file: string): string {
  return decodeText(readBytes(file, MAX_TEXT_BYTES));
}
