import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError, inFile } from "#runtime";
import { FILE_ERRORS, withFile } from "../server/files.ts";
import { printNote } from "./terminal.ts";

/** Call before a long job, so that the job's result is not lost to a bad path. */
export function checkWritable(file: string): void {
  withFile(file, () => accessSync(dirname(file), constants.W_OK));
  if (existsSync(file) && statSync(file).isDirectory()) throw new InputError(FILE_ERRORS.EISDIR ?? "", inFile(file));
}

/** Writes atomically, through a temporary file, so that a failure leaves any existing file as it was. */
export function writeOutput(file: string, chunks: Iterable<string | Uint8Array>): void {
  checkWritable(file);
  // A device such as /dev/stdout must be written to, and not replaced.
  const isSpecial = existsSync(file) && !statSync(file).isFile();
  const tempFile = isSpecial ? file : join(dirname(file), `.${basename(file)}.${process.pid}.tmp`);
  withFile(file, () => {
    const descriptor = openSync(tempFile, "w");
    try {
      try {
        for (const chunk of chunks) writeFileSync(descriptor, chunk);
      } finally {
        closeSync(descriptor);
      }
      if (!isSpecial) renameSync(tempFile, file);
    } finally {
      if (!isSpecial) rmSync(tempFile, { force: true });
    }
  });
  printNote(`Wrote ${file}`);
}
