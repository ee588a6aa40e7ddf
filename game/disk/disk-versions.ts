/**
 * The versions of a mods folder, in `.rocketthink/versions/`. Each is a JSON file of its own, so that a damaged file
 * costs one version, and each content is a file named by its SHA-256. They change only in the folder's transactions.
 */

import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { describeError, describeProblem, InputError, MAX_UNPACKED_BYTES, parseFields, parseJsonFile } from "#runtime";
import {
  type DamagedVersion,
  isEmptyChange,
  type Version,
  type VersionChanges,
  type VersionIndex,
  type VersionStorage,
  versionSchema,
} from "../store/versions.ts";
import { displayPath, readText, withFile } from "./files.ts";
import { commitChanges, type FolderChanges, hiddenFromGit, oneFile, SUPPORT_FOLDER } from "./transaction.ts";

export const VERSIONS_FOLDER = join(SUPPORT_FOLDER, "versions");
const LISTS_FOLDER = join(VERSIONS_FOLDER, "mods");
/** A server that waits for the lock does nothing else meanwhile, and a version can be recorded later. */
const LOCK_TIMEOUT_MS = 500;

export const sha256 = (data: Uint8Array | string): string => createHash("sha256").update(data).digest("hex");

/** The hash keeps apart the ids that differ only in case, or in characters that a file's name cannot have. */
const folderNameOf = (id: string): string => `${id.replace(/[^\w-]/g, "_").slice(0, 40)}-${sha256(id).slice(0, 8)}`;

const versionPath = ({ id, number }: Version): string => join(LISTS_FOLDER, folderNameOf(id), `${number}.json`);
const contentPath = (digest: string): string => join(VERSIONS_FOLDER, "contents", digest);

/** A folder that is missing or cannot be read has no names. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

type Entry = Version | DamagedVersion;

const isVersion = (entry: Entry): entry is Version => "files" in entry;

function readEntry(file: string, folderName: string, number: number): Entry {
  let text = "";
  try {
    text = readText(file);
    const version = parseJsonFile(file, text, (json) => parseFields(versionSchema, json));
    if (version.number === number && folderNameOf(version.id) === folderName) return version;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  const problem = `${displayPath(file)} is damaged, or is from a later Rocketthink, so version ${number} cannot be read.`;
  return { number, problem, digests: text.match(/[0-9a-f]{64}/g) ?? [] };
}

interface ParsedFolder {
  /** Undefined if the folder had only just changed, when a coarse clock could give its next change the same stamp. */
  readonly stamp: string | undefined;
  readonly files: Map<string, { stamp: string; entry: Entry }>;
  readonly entries: Entry[];
}

/** The coarsest file times, FAT's, go up in steps of this. */
const FILE_CLOCK_MS = 2000;

/** Each new version needs all of the others, to apply the limits, so a server parses each file once. */
const parsed = new Map<string, ParsedFolder>();

const statsOf = (path: string): Stats | undefined => withFile(path, () => lstatSync(path, { throwIfNoEntry: false }));
const stampOf = ({ ino, size, ctimeMs }: Stats): string => `${ino} ${size} ${ctimeMs}`;

/** @param checksFiles Whether to look for damage to a file, which unlike a transaction leaves its folder's stamp alone. */
function readEntries(lists: string, folderName: string, checksFiles: boolean): Entry[] {
  const folder = join(lists, folderName);
  const before = parsed.get(folder);
  const own = existsSync(folder) ? statsOf(folder) : undefined;
  const folderStamp = own && Date.now() - own.ctimeMs > FILE_CLOCK_MS ? stampOf(own) : undefined;
  if (!checksFiles && folderStamp !== undefined && before?.stamp === folderStamp) return before.entries;
  const now: ParsedFolder["files"] = new Map();
  for (const name of namesIn(folder).filter((name) => /^[1-9]\d{0,14}\.json$/.test(name))) {
    const file = join(folder, name);
    const stats = statsOf(file);
    if (!stats?.isFile()) continue;
    const stamp = stampOf(stats);
    const known = before?.files.get(name);
    now.set(
      name,
      known?.stamp === stamp ? known : { stamp, entry: readEntry(file, folderName, Number.parseInt(name, 10)) },
    );
  }
  const entries = [...now.values()].map(({ entry }) => entry).sort((a, b) => a.number - b.number);
  parsed.set(folder, { stamp: folderStamp, files: now, entries });
  return entries;
}

function openIndex(folder: string): VersionIndex {
  const lists = join(folder, LISTS_FOLDER);
  const read = new Map<string, Entry[]>();
  const entriesIn = (name: string, checksFiles: boolean): Entry[] => {
    if (!read.has(name)) read.set(name, readEntries(lists, name, checksFiles));
    return read.get(name) as Entry[];
  };
  const entriesOf = (id?: string): Entry[] =>
    (id === undefined ? namesIn(lists) : [folderNameOf(id)]).flatMap((name) => entriesIn(name, id !== undefined));
  return {
    all: () => entriesOf().filter(isVersion),
    of: (id) => entriesOf(id).filter(isVersion),
    damaged: (id) => entriesOf(id).flatMap((entry) => (isVersion(entry) ? [] : entry)),
    content(digest): Uint8Array | undefined {
      const file = join(folder, contentPath(digest));
      try {
        const stats = lstatSync(file);
        return stats.isFile() && stats.size <= MAX_UNPACKED_BYTES ? readFileSync(file) : undefined;
      } catch {
        return undefined;
      }
    },
    digestOf: sha256,
    placeOf: (digest) => displayPath(join(folder, contentPath(digest))),
  };
}

/** A version is added after its contents and removed before them, so that a reader never finds one without them. */
function stepsOf(folder: string, { dropped, freed, put, contents }: VersionChanges): FolderChanges {
  const removed = [...dropped.map(versionPath), ...freed.map(contentPath)];
  // Whatever is in the place of a damaged content is removed first, so that a link there is not written through.
  const damaged = [...contents.keys()].map(contentPath);
  return {
    remove: [...removed, ...damaged].map((path) => ({ path })),
    add: [
      ...hiddenFromGit(folder, VERSIONS_FOLDER),
      ...[...contents].map(([digest, bytes]) => oneFile(contentPath(digest), bytes)),
      ...put.map((version) => oneFile(versionPath(version), `${JSON.stringify(version, null, 2)}\n`)),
    ],
    rename: [],
  };
}

export class DiskVersions implements VersionStorage {
  /** @param folder The mods folder. */
  constructor(private readonly folder: string) {}

  async open(): Promise<VersionIndex> {
    return openIndex(this.folder);
  }

  /** Runs to its end before it returns. */
  async update(plan: (index: VersionIndex) => VersionChanges): Promise<string | undefined> {
    const { folder } = this;
    try {
      // Most plans change nothing, and then need neither the lock nor a disk that can be written.
      if (!existsSync(folder) || isEmptyChange(plan(openIndex(folder)))) return undefined;
      withFile(displayPath(join(folder, VERSIONS_FOLDER)), () =>
        commitChanges(folder, () => stepsOf(folder, plan(openIndex(folder))), LOCK_TIMEOUT_MS),
      );
      return undefined;
    } catch (error) {
      return `Versions cannot be stored. ${error instanceof InputError ? describeProblem(error) : describeError(error)}`;
    }
  }
}
