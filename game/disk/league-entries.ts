/** Reads a league's `entries/`. They come from strangers, so each is either admitted or refused, and stops no other. */

import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  caseKey,
  decodeText,
  describeProblem,
  type Engine,
  InputError,
  inFile,
  isJunk,
  listMod,
  MANIFEST_FILE,
  type ModListing,
  type Pack,
  type PackedMod,
  parseManifest,
  readPack,
  writePack,
} from "#runtime";
import {
  checkEntrySize,
  checkFlight,
  type Entry,
  entryOf,
  MAX_ENTRY_BYTES,
  MAX_ENTRY_MODS,
} from "../lab/league/entry.ts";
import { sum } from "../lab/statistics.ts";
import type { RulesetName } from "../sim/rules.ts";
import { compileUnlessBuilt } from "./compile.ts";
import { readBytes, readListed, withFile } from "./files.ts";

export const ENTRIES_FOLDER = "entries";
export const MAX_ENTRIES = 256;
const MAX_REASON_LENGTH = 400;
/** What an organiser may keep beside the entries, or copy in with a mods folder. */
const NOT_AN_ENTRY = /^(readme(\.\w+)?|tsconfig\.json)$/i;

export interface StoredEntry extends Entry {
  /** The name of its file or folder in `entries/`. */
  readonly file: string;
  /** The entry's `pack`, as a zip. */
  readonly zip: Uint8Array;
}

export interface Refusal {
  /** The name of a file or folder in `entries/`. */
  readonly entry: string;
  readonly reason: string;
}

function readListing(listing: ModListing): PackedMod {
  const { id, isLone, files, problem, whyIncomplete } = listing;
  if (problem) throw new InputError(problem);
  if (whyIncomplete) throw new InputError(`It cannot be read whole: ${whyIncomplete}.`);
  checkEntrySize(sum(files.map(({ stats }) => stats.size)));
  return { id, isLone, files: readListed(files) };
}

/** A folder takes its libraries from the folders beside it, as a mod in a mods folder does. */
function readFolder(folder: string, name: string, beside: readonly Dirent[]): Pack {
  const listing = listMod(folder, name);
  if (!listing && existsSync(join(folder, name, "pack.json")))
    throw new InputError("It is a pack that has been unzipped. Put the zip itself here.");
  if (!listing)
    throw new InputError(`It is not a mod. An entry is a zip, a .ts or .js file, or a folder with a ${MANIFEST_FILE}.`);
  const mods = [readListing(listing)];
  for (const { id, files } of mods) {
    const manifest = files.get(MANIFEST_FILE);
    const { dependencies = {} } = manifest ? parseManifest(`${id}/${MANIFEST_FILE}`, decodeText(manifest)) : {};
    for (const item of beside) {
      const wanted = item.name.normalize("NFC");
      const isNeeded = Object.hasOwn(dependencies, wanted) && !mods.some((mod) => mod.id === wanted);
      const library = isNeeded && item.isDirectory() && mods.length <= MAX_ENTRY_MODS && listMod(folder, item.name);
      if (library) mods.push(readListing(library));
    }
  }
  return { name: listing.id, version: "", author: "", description: "", mods };
}

async function readItem(folder: string, item: Dirent, beside: readonly Dirent[]): Promise<Pack> {
  // Following a link could put any file of the organiser's on the site.
  if (item.isSymbolicLink()) throw new InputError("It is a link, and a league follows none. Copy the mod in.");
  if (!item.isFile() || !/\.(zip|m?[jt]s)$/i.test(item.name)) return readFolder(folder, item.name, beside);
  return readPack(readBytes(join(folder, item.name), MAX_ENTRY_BYTES), item.name);
}

/** A reason is published, so it names no folder of this computer. */
function reasonOf(error: InputError, folder: string): string {
  const reason = error.file?.startsWith(folder) ? error.message : describeProblem(error);
  return reason.length > MAX_REASON_LENGTH ? `${reason.slice(0, MAX_REASON_LENGTH)}…` : reason;
}

export interface EntriesRequest {
  readonly engine: Engine;
  readonly ruleset: RulesetName;
  /** The keys of the entries that have results under the league's rules. These have passed their test flights. */
  readonly established: ReadonlySet<string>;
}

/** Returns the entries in the order of their ids. */
export async function readEntries(
  folder: string,
  { engine, ruleset, established }: EntriesRequest,
): Promise<{ entries: StoredEntry[]; refused: Refusal[] }> {
  const items = withFile(folder, () => (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []))
    .filter(({ name }) => !isJunk(name) && !NOT_AN_ENTRY.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  if (items.length > MAX_ENTRIES)
    throw new InputError(`It has ${items.length} entries, and the limit is ${MAX_ENTRIES}.`, inFile(folder));
  const [admitted, refused]: [StoredEntry[], Refusal[]] = [[], []];
  const libraryFolders = new Set<string>();
  for (const item of items) {
    try {
      const entry = entryOf(engine, compileUnlessBuilt, await readItem(folder, item, items));
      if (!established.has(entry.key)) checkFlight(engine, entry, ruleset);
      admitted.push({ ...entry, file: item.name, zip: writePack(entry.pack) });
      if (item.isDirectory()) for (const { id } of entry.pack.mods.slice(1)) libraryFolders.add(id);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refused.push({ entry: item.name, reason: reasonOf(error, folder) });
    }
  }

  // An id stays with the entry that has played under it, so that a newcomer cannot push another out.
  const claimOf = ({ key, id, file }: StoredEntry): number =>
    2 * Number(established.has(key)) + Number([id, `${id}.zip`].includes(file));
  const holders = new Map<string, StoredEntry>();
  for (const entry of admitted.toSorted((a, b) => claimOf(b) - claimOf(a))) {
    const holder = holders.get(caseKey(entry.id));
    if (!holder) holders.set(caseKey(entry.id), entry);
    else {
      const reason = `Its id, ${entry.id}, is taken by ${holder.file}. Give it another, or put it in that entry's place.`;
      refused.push({ entry: entry.file, reason });
    }
  }
  return {
    entries: [...holders.values()].sort((a, b) => (a.id < b.id ? -1 : 1)),
    refused: refused.filter(({ entry }) => !libraryFolders.has(entry.normalize("NFC"))),
  };
}
