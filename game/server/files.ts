/** Reads and writes the files that a user names, with errors that name them back. */
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../runtime/common/errors.ts";
import { decodeText } from "../../runtime/common/text.ts";
import { printNote } from "../cli/terminal.ts";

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

/** For finding out before a long job, and not after it. */
export function checkWritable(file: string): void {
  withFile(file, () => accessSync(dirname(file), constants.W_OK));
  if (existsSync(file) && statSync(file).isDirectory())
    throw new InputError(REASONS.EISDIR ?? "", { file, line: null });
}

/** Writes the whole file or leaves what was there. */
export function writeOutput(file: string, pieces: Iterable<string | Uint8Array>): void {
  checkWritable(file);
  // Something like /dev/stdout must be written to, and not replaced.
  const isSpecial = existsSync(file) && !statSync(file).isFile();
  const draft = isSpecial ? file : join(dirname(file), `.${basename(file)}.${process.pid}.tmp`);
  withFile(file, () => {
    const descriptor = openSync(draft, "w");
    try {
      try {
        for (const piece of pieces) writeFileSync(descriptor, piece);
      } finally {
        closeSync(descriptor);
      }
      if (!isSpecial) renameSync(draft, file);
    } finally {
      if (!isSpecial) rmSync(draft, { force: true });
    }
  });
  printNote(`Wrote ${file}`);
}
