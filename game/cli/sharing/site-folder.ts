/** Writes an exported site into a folder, over an earlier export, without losing anything that the user put there. */

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as v from "valibot";
import {
  digest,
  fields,
  formatVersion,
  InputError,
  listOf,
  parseFields,
  parseJsonFile,
  recordOf,
  text,
} from "#runtime";
import { writeAtomically } from "../../disk/atomic-write.ts";
import type { DiskStore } from "../../disk/disk-store.ts";
import { filesRead, readText, withFile } from "../../disk/files.ts";
import { pathExists } from "../../disk/transaction.ts";
import { SITE_META } from "../../server/api.ts";
import { checkOutputs } from "../output/output-files.ts";
import { oneLine, printNote } from "../output/terminal.ts";

/** Lists each file that an export wrote, with its SHA-256. During an export it has both the old hash and the new. */
const SITE_RECORD = ".rocketthink-export.json";
const recordSchema = fields({ format: formatVersion(1), files: recordOf(listOf(text, 100)) });
type Hashes = v.InferOutput<typeof recordSchema>["files"];

/** An earlier export is about to be replaced, so its files must not be counted among the command's inputs. */
function readOwn(file: string): string {
  const content = readText(file);
  filesRead.delete(file);
  return content;
}

function readHashes(folder: string): Hashes | undefined {
  const file = join(folder, SITE_RECORD);
  if (!existsSync(file)) return undefined;
  return parseJsonFile(file, readOwn(file), (json) => parseFields(recordSchema, json)).files;
}

function writeHashes(folder: string, files: Hashes): void {
  writeAtomically(join(folder, SITE_RECORD), [`${JSON.stringify({ format: 1, files }, null, 2)}\n`]);
}

/** Throws unless the folder is missing, empty or an earlier export. Dotfiles such as `.git` are ignored. */
function checkSiteFolder(folder: string): void {
  const page = join(folder, "index.html");
  const isFree = withFile(
    folder,
    () => !existsSync(folder) || readdirSync(folder).every((name) => name.startsWith(".")),
  );
  if (isFree || readHashes(folder) || (existsSync(page) && readOwn(page).includes(SITE_META))) return;
  throw new InputError(`${folder} has other things in it. Export to an empty folder, or over an earlier export.`);
}

function freeName(file: string): string {
  for (let copy = 1; ; copy++) if (!pathExists(`${file}.${copy}.bak`)) return `${file}.${copy}.bak`;
}

/** Files are written in order, so the page should come last. Returns a sentence for each edited file that was kept. */
function writeSite(folder: string, files: ReadonlyMap<string, Uint8Array>): string[] {
  const before = readHashes(folder);
  const after = Object.fromEntries([...files].map(([path, bytes]) => [path, [digest(bytes)]]));
  const present = (path: string): string[] => {
    const file = join(folder, path);
    return existsSync(file) ? [digest(withFile(file, () => readFileSync(file)))] : [];
  };
  // An export by the first release has no record, so the files that it shares with this one are taken to be its own.
  const ownHashes = (path: string): string[] =>
    before ? (Object.hasOwn(before, path) && before[path]) || [] : present(path);
  const paths = [...new Set([...files.keys(), ...Object.keys(before ?? {})])].filter(
    (path) => !path.split(/[\\/]/).includes(".."),
  );
  const known = Object.fromEntries(
    paths.map((path) => [path, [...new Set([...ownHashes(path), ...(after[path] ?? [])])]]),
  );
  const isEdited = (path: string): boolean => present(path).some((hash) => !known[path]?.includes(hash));

  // The record goes first, so that an export that is killed half-way is still known for an export.
  withFile(folder, () => mkdirSync(folder, { recursive: true }));
  writeHashes(folder, known);
  const notes: string[] = [];
  for (const [path, bytes] of files) {
    const file = join(folder, path);
    if (isEdited(path)) {
      const backup = freeName(file);
      writeAtomically(backup, [readFileSync(file)]);
      notes.push(`You had edited ${file}. Your version is kept as ${backup}`);
    }
    withFile(file, () => mkdirSync(dirname(file), { recursive: true }));
    writeAtomically(file, [bytes]);
  }
  for (const path of paths)
    if (!files.has(path) && !isEdited(path)) withFile(folder, () => rmSync(join(folder, path), { force: true }));
  writeHashes(folder, after);
  return notes;
}

/** Throws unless a site with these files may be written in the folder. */
export function checkSite(folder: string, paths: Iterable<string>, store: DiskStore): void {
  checkOutputs([{ folder, files: [SITE_RECORD, ...paths] }], store);
  checkSiteFolder(folder);
}

export function publishSite(folder: string, files: ReadonlyMap<string, Uint8Array>, store: DiskStore): void {
  checkSite(folder, files.keys(), store);
  for (const note of writeSite(folder, files)) printNote(oneLine(note));
}
