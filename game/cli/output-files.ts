import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { caseKey, InputError, inFile } from "#runtime";
import type { DiskStore } from "../server/disk-store.ts";
import { displayPath, FILE_ERRORS, filesRead, identityOf, rename, withFile } from "../server/files.ts";
import { printNote } from "./terminal.ts";

/** The path that writing to this file would change, which differs if the file is a link, even a dangling one. */
function destinationOf(file: string): string {
  if (statSync(file, { throwIfNoEntry: false })) return realpathSync(file);
  const folder = realpathSync(dirname(file));
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? destinationOf(resolve(folder, readlinkSync(file))) : join(folder, basename(file));
}

/** A device or a pipe, such as /dev/stdout, must be written to and not replaced. */
const isSpecial = (file: string): boolean => existsSync(file) && !statSync(file).isFile();

/**
 * Call once the inputs are read and before a long job, so that neither an input nor the job's result is lost to a bad
 * path. The code and scenarios of every mod count as inputs, whether or not this command flies them.
 */
export function checkOutputs(
  outputs: readonly (string | undefined)[],
  store: DiskStore,
  moreInputs: readonly string[] = [],
): void {
  const modFiles = store.list().flatMap((id) => store.get(id).files);
  const sources = modFiles.filter(({ path }) => /\.(m?[jt]s|json)$/.test(path)).map(({ location }) => location);
  const destinations = new Set<string>();
  for (const file of outputs.filter((output): output is string => Boolean(output))) {
    const refuse = (reason: string): never => {
      throw new InputError(reason, inFile(file));
    };
    if (existsSync(file) && statSync(file).isDirectory()) refuse(FILE_ERRORS.EISDIR ?? "");
    if (isSpecial(file)) continue;
    const destination = withFile(file, () => destinationOf(file));
    withFile(file, () => accessSync(dirname(destination), constants.W_OK));
    const identity = identityOf(file);
    const input = identity && [...filesRead, ...sources, ...moreInputs].find((other) => identityOf(other) === identity);
    if (input) refuse(`Writing this would overwrite ${displayPath(input)}, which is an input. Nothing was written.`);
    if (destinations.has(identity ?? caseKey(destination)))
      refuse("Two outputs would be written to this one file. Nothing was written.");
    destinations.add(identity ?? caseKey(destination));
  }
}

function writeChunks(file: string, chunks: Iterable<string | Uint8Array>): void {
  const descriptor = openSync(file, "w");
  try {
    for (const chunk of chunks) writeFileSync(descriptor, chunk);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes through a temporary file, so that a failure leaves any existing file as it was. */
export function writeAtomically(file: string, chunks: Iterable<string | Uint8Array>): void {
  withFile(file, () => {
    if (isSpecial(file)) return writeChunks(file, chunks);
    const destination = destinationOf(file);
    const temporary = join(dirname(destination), `.${basename(destination)}.${process.pid}.tmp`);
    try {
      writeChunks(temporary, chunks);
      if (existsSync(destination)) chmodSync(temporary, statSync(destination).mode);
      rename(temporary, destination);
    } finally {
      rmSync(temporary, { force: true });
    }
  });
}

/** The file must have passed `checkOutputs`. */
export function writeOutput(file: string, chunks: Iterable<string | Uint8Array>): void {
  writeAtomically(file, chunks);
  printNote(`Wrote ${file}`);
}
