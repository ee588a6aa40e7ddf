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

/** Call it before a long job, so that the job's result is not lost to a bad path. */
export function checkWritable(file: string): void {
  withFile(file, () => accessSync(dirname(file), constants.W_OK));
  if (existsSync(file) && statSync(file).isDirectory()) throw new InputError(FILE_ERRORS.EISDIR ?? "", inFile(file));
}

/** Writes the whole file, or leaves what was there. */
export function writeOutput(file: string, chunks: Iterable<string | Uint8Array>): void {
  checkWritable(file);
  // A device such as /dev/stdout must be written to, and not replaced.
  const isSpecial = existsSync(file) && !statSync(file).isFile();
  const draft = isSpecial ? file : join(dirname(file), `.${basename(file)}.${process.pid}.tmp`);
  withFile(file, () => {
    const descriptor = openSync(draft, "w");
    try {
      try {
        for (const chunk of chunks) writeFileSync(descriptor, chunk);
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
