/**
 * The saved versions of the user's mods. A version lists its files by SHA-256, and the contents are stored apart, each
 * once (content addressing). This file has the format, and what the disk and the browser each have to provide.
 */

import * as v from "valibot";
import { InputError, MIB, type PackedMod } from "#runtime";
import { receiptSchema } from "./receipts.ts";

export const VERSION_FORMAT = 1;
/** For each mod. Neither limit counts, or drops, a named version or a mod's last two. */
export const MAX_VERSIONS = 100;
/** For all mods together. */
export const MAX_VERSION_BYTES = 32 * MIB;
const MAX_NAME_LENGTH = 40;

export interface VersionInfo {
  /** Numbers rise from 1 for each mod, and are never reused. */
  readonly number: number;
  /** In milliseconds since 1970. */
  readonly savedAt: number;
  readonly name?: string | undefined;
  /** Set if this is no step in the mod's own line of saves: unsaved text that was given up, or an imported backup. */
  readonly isDiscarded?: boolean | undefined;
}

/** A mods folder can come from a stranger, and restoring must write nothing outside a mod or in its `.git`. */
export const isPathInMod = (path: string): boolean => path.split(/[\\/]/).every((part) => /^[^.]/.test(part));

const pathInMod = v.pipe(v.string(), v.check(isPathInMod));
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const versionSchema = v.object({
  format: v.literal(VERSION_FORMAT),
  id: v.string(),
  number: count,
  savedAt: v.pipe(count, v.maxValue(8.64e15)),
  name: v.optional(v.string()),
  isDiscarded: v.optional(v.boolean()),
  isLone: v.boolean(),
  /** The mod's receipt at the time, so that a restored version is whose it was. */
  receipt: v.optional(receiptSchema),
  files: v.array(v.object({ path: pathInMod, digest: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)), size: count })),
});

export type Version = v.InferOutput<typeof versionSchema>;

/** A stored version that cannot be read. It is never changed, and keeps its number and the contents that it names. */
export interface DamagedVersion {
  readonly number: number;
  readonly problem: string;
  readonly digests: readonly string[];
}

/** The stored versions, as they are at one time. */
export interface VersionIndex {
  /** Every mod's versions that can be read. */
  all(): readonly Version[];
  /** One mod's, oldest first. */
  of(id: string): readonly Version[];
  /** With no id, every mod's. */
  damaged(id?: string): readonly DamagedVersion[];
  /** The bytes that are stored under this digest, unchecked. */
  content(digest: string): Uint8Array | undefined;
  digestOf(bytes: Uint8Array): string;
  /** Names the place of a content, for a message. */
  placeOf(digest: string): string;
}

/** The removals are made first. A version that is put replaces any with its id and number. */
export interface VersionChanges {
  readonly dropped: readonly Version[];
  readonly freed: readonly string[];
  readonly put: readonly Version[];
  readonly contents: ReadonlyMap<string, Uint8Array>;
}

export const isEmptyChange = ({ dropped, put, contents }: VersionChanges): boolean =>
  dropped.length + put.length + contents.size === 0;

export interface VersionStorage {
  open(): Promise<VersionIndex>;
  /**
   * Makes all of the plan's changes or none. Resolves to why they are not stored, if they are not, and never rejects.
   * `plan` may be called more than once.
   */
  update(plan: (index: VersionIndex) => VersionChanges): Promise<string | undefined>;
}

export const lastSaved = (versions: readonly Version[]): Version | undefined =>
  versions.findLast(({ isDiscarded }) => !isDiscarded);

/** A name has to be told from a number, a preset and a path in `ID@NAME:PRESET`. */
export function checkVersionName(name: string): void {
  if (name.length > MAX_NAME_LENGTH) throw new InputError(`A name can have at most ${MAX_NAME_LENGTH} characters.`);
  if (/^\d+$/.test(name)) throw new InputError("A name cannot be a number, since each version has one already.");
  if (/[@:/\\\p{Cc}]/u.test(name)) throw new InputError("A name cannot have any of @ : / \\ or a control character.");
}

function describeChoices(id: string, versions: readonly Version[]): string {
  if (versions.length === 0) return "It has none: they are kept of your own mods, as you save them.";
  const runs: [first: number, last: number][] = [];
  for (const { number } of versions) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  const numbers = runs.map(([first, last]) => (first === last ? first : `${first} to ${last}`));
  const names = versions.flatMap(({ name }) => (name === undefined ? [] : `${id}@${name}`));
  return `It has ${[...numbers, ...names].join(", ")}.`;
}

/** @param wanted A version's number or name. */
export function findVersion(index: VersionIndex, id: string, wanted: number | string): Version {
  const key = String(wanted).normalize("NFC");
  const isWanted = ({ number, name }: Pick<Version, "number" | "name">): boolean =>
    /^\d+$/.test(key) ? number === Number(key) : name === key;
  const versions = index.of(id);
  const found = versions.find(isWanted);
  if (found) return found;
  throw new InputError(
    index.damaged(id).find(isWanted)?.problem ?? `${id} has no version "${key}". ${describeChoices(id, versions)}`,
  );
}

/** Throws if any of the version's contents is missing or damaged. */
export function readVersion(index: VersionIndex, { id, number, isLone, files }: Version): PackedMod {
  const read = ({ path, digest }: Version["files"][number]): [string, Uint8Array] => {
    const bytes = index.content(digest);
    if (bytes && index.digestOf(bytes) === digest) return [path, bytes];
    throw new InputError(
      `The ${path} of ${id}@${number} cannot be read: ${index.placeOf(digest)} is ${bytes ? "damaged" : "missing"}.`,
    );
  };
  return { id, isLone, files: new Map(files.map(read)) };
}
