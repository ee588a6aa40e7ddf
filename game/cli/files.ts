/** Reads the files that a user names, with errors that name them back. */
import { readFileSync, statSync } from "node:fs";
import { InputError } from "../../runtime/loader/problem.ts";
import { decodeText } from "../../runtime/loader/text.ts";

const MAX_TEXT_BYTES = 16 * 1024 * 1024;

const REASONS: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder, not a file.",
  ENOTDIR: "Part of the path is a file, not a folder.",
  EACCES: "Permission was denied.",
  EPERM: "Permission was denied.",
  ENOSPC: "The disk is full.",
};

export function withFile<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === undefined ? error : new InputError(REASONS[code] ?? message, { file, line: null });
  }
}

export function readBytes(file: string, maxBytes: number): Uint8Array {
  return withFile(file, () => {
    if (statSync(file).size > maxBytes)
      throw new InputError(`The file is over the limit of ${maxBytes / 1024 / 1024} MiB.`, { file, line: null });
    return readFileSync(file);
  });
}

export function readText(file: string): string {
  return decodeText(readBytes(file, MAX_TEXT_BYTES));
}
