/** The one rule for where a command may write what the user asks it for. */

import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { caseKey, InputError, inFile, MANIFEST_FILE } from "#runtime";
import { destinationOf, isSpecial, writeAtomically } from "../../disk/atomic-write.ts";
import type { DiskStore } from "../../disk/disk-store.ts";
import { displayPath, FILE_ERRORS, filesRead, identityOf, withFile } from "../../disk/files.ts";
import { SUPPORT_FOLDER } from "../../disk/transaction.ts";
import { printNote } from "./terminal.ts";

/** A folder that the command will create if need be, with the path inside it of each file that it may write. */
export interface OutputFolder {
  readonly folder: string;
  readonly files: Iterable<string>;
}

/** The names of what an author writes. A mod's folder may also hold outputs, such as a drawing of its last shot. */
const SOURCE_NAME = /\.(m?[jt]s|json|md)$|^(readme|(un)?licen[cs]e|copying|notice)(\.txt)?$/i;
/** The names at the top of a mods folder that are not free: lone mods, and the editor's config. */
const TOP_LEVEL_NAME = /\.m?[jt]s$|^tsconfig\.json$/i;

function refuse(path: string, reason: string): never {
  throw new InputError(`${reason} Nothing was written.`, inFile(path));
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/** Like `destinationOf`, for a path whose folders may not exist yet. Throws unless the user may write there. */
function writableDestination(path: string): string {
  const parent = dirname(path);
  if (!existsSync(parent) && parent !== path) return join(writableDestination(parent), basename(path));
  const destination = destinationOf(path);
  // A file is replaced by a rename, which needs its folder to be writable and would get round its being read-only.
  accessSync(dirname(destination), constants.W_OK);
  if (existsSync(destination)) accessSync(destination, constants.W_OK);
  return destination;
}

/** Says why nothing may be written at this real path, whether or not a file is there yet. */
function whyReserved(destination: string, store: DiskStore): string | undefined {
  const name = basename(destination);
  if (caseKey(destination).split(sep).includes(SUPPORT_FOLDER))
    return `${SUPPORT_FOLDER} holds the game's own records and the versions of your mods.`;
  if (!SOURCE_NAME.test(name)) return undefined;
  const mod = foldersAbove(destination).find((folder) => existsSync(join(folder, MANIFEST_FILE)));
  if (mod) return `It is inside the mod ${displayPath(mod)}, and would be part of its source.`;
  const isBesideMods = store.folders.some(
    (folder) => existsSync(folder) && caseKey(realpathSync(folder)) === caseKey(dirname(destination)),
  );
  return isBesideMods && TOP_LEVEL_NAME.test(name) ? "It would be read as part of the mods folder." : undefined;
}

/**
 * Call once the inputs are read and before the work starts, so that neither a user's file nor the result is lost to a
 * bad path. The source of every mod counts as an input, whether or not this command flies the mod.
 * @param moreInputs Any inputs that are not a mod's source, and were not read with `readBytes` or `readText`.
 */
export function checkOutputs(
  outputs: readonly (string | OutputFolder | undefined)[],
  store: DiskStore,
  moreInputs: readonly string[] = [],
): void {
  const modFiles = store.list().flatMap((id) => store.get(id).files);
  const sources = modFiles.filter(({ path }) => SOURCE_NAME.test(basename(path))).map(({ location }) => location);
  const inputs = new Map([...moreInputs, ...sources, ...filesRead].map((input) => [identityOf(input), input]));
  // Letter case is ignored on every system, so that a script that works on one disk works on another.
  const [files, folders] = [new Set<string>(), new Set<string>()];

  const checkFile = (file: string): void => {
    if (file.endsWith(sep) || file.endsWith("/") || (existsSync(file) && statSync(file).isDirectory()))
      refuse(file, FILE_ERRORS.EISDIR ?? "");
    if (isSpecial(file)) return;
    const identity = identityOf(file);
    const input = identity && inputs.get(identity);
    if (input) refuse(file, `Writing this would overwrite ${displayPath(input)}, which is an input.`);
    const destination = withFile(file, () => writableDestination(file));
    const objection = whyReserved(destination, store);
    if (objection) refuse(file, objection);
    const key = caseKey(destination);
    if (files.has(key) || folders.has(key)) refuse(file, "Two outputs would be written to this one path.");
    if (!existsSync(dirname(destination)) && !folders.has(dirname(key))) refuse(file, FILE_ERRORS.ENOENT ?? "");
    files.add(key);
  };

  const checkFolder = ({ folder, files: paths }: OutputFolder): void => {
    if (existsSync(folder) && !statSync(folder).isDirectory()) refuse(folder, "It is a file, not a folder.");
    for (const file of [...paths].map((path) => join(folder, path))) {
      for (const above of foldersAbove(withFile(folder, () => writableDestination(resolve(file)))))
        folders.add(caseKey(above));
      checkFile(file);
    }
  };

  if (outputs.some((output) => (typeof output === "object" ? output.folder : output) === ""))
    throw new InputError("The name of an output is empty.");
  // Folders come first, since another output may go into a folder that is yet to be made.
  for (const output of outputs) if (typeof output === "object") checkFolder(output);
  for (const output of outputs) if (typeof output === "string") checkFile(output);
}

/** The file must have passed `checkOutputs`. */
export function writeOutput(file: string, chunks: Iterable<string | Uint8Array>): void {
  writeAtomically(file, chunks);
  printNote(`Wrote ${file}`);
}
