import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { caseKey, InputError, inFile } from "#runtime";
import { destinationOf, isSpecial, writeAtomically } from "../server/atomic-write.ts";
import type { DiskStore } from "../server/disk-store.ts";
import { displayPath, FILE_ERRORS, filesRead, identityOf, withFile } from "../server/files.ts";
import { printNote } from "./terminal.ts";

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

/** The file must have passed `checkOutputs`. */
export function writeOutput(file: string, chunks: Iterable<string | Uint8Array>): void {
  writeAtomically(file, chunks);
  printNote(`Wrote ${file}`);
}
