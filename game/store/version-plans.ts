/** Works out each change to the stored versions. These are pure functions, which the disk and the browser share. */

import { InputError, type PackedMod } from "#runtime";
import { firstFreeId } from "./free-id.ts";
import type { Receipt } from "./receipts.ts";
import { withId } from "./renaming.ts";
import {
  lastSaved,
  MAX_VERSION_BYTES,
  MAX_VERSIONS,
  readVersion,
  VERSION_FORMAT,
  type Version,
  type VersionChanges,
  type VersionIndex,
} from "./versions.ts";

/** A state of a mod that is to be a version, unless it is one already. */
export interface ModState {
  readonly mod: PackedMod;
  readonly receipt?: Receipt | undefined;
  /** A backup is given a name, because the release that made it promised to keep it. */
  readonly kind: "saved" | "discarded" | "backup";
  readonly savedAt?: number;
  /** Asked only if the state would be a new version. It is passed over if this says no. */
  isSettled?(): boolean;
}

export const NO_CHANGES: VersionChanges = { dropped: [], freed: [], put: [], contents: new Map() };

export function isSameBytes(a: Uint8Array | undefined, b: Uint8Array): boolean {
  if (a?.length !== b.length) return false;
  // On megabytes, `every` takes many times as long.
  for (let at = 0; at < b.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

const digestsIn = (versions: readonly Version[]): string[] =>
  versions.flatMap(({ files }) => files.map(({ digest }) => digest));

export function filesOf(index: VersionIndex, { files }: PackedMod): Version["files"] {
  return [...files].map(([path, bytes]) => ({ path, digest: index.digestOf(bytes), size: bytes.length }));
}

export function isSameFiles(a: Version["files"], b: Version["files"]): boolean {
  const digests = new Map(a.map(({ path, digest }) => [path, digest]));
  return a.length === b.length && b.every(({ path, digest }) => digests.get(path) === digest);
}

/** Adds the contents that the index lacks. A damaged content is written again, which mends every version that has it. */
function addContents(index: VersionIndex, mod: PackedMod, files: Version["files"], to: Map<string, Uint8Array>): void {
  for (const { path, digest } of files) {
    const bytes = mod.files.get(path) as Uint8Array;
    if (!to.has(digest) && !isSameBytes(index.content(digest), bytes)) to.set(digest, bytes);
  }
}

/** Returns the digests that only the dropped versions have. */
function freedBy(index: VersionIndex, dropped: readonly Version[], left: readonly Version[]): string[] {
  if (dropped.length === 0) return [];
  const used = new Set([...digestsIn(left), ...index.damaged().flatMap(({ digests }) => digests)]);
  return [...new Set(digestsIn(dropped))].filter((digest) => !used.has(digest));
}

/**
 * Returns the versions that are over a limit. A mod's last two saves stay, so that the last has one to be measured
 * against and a deleted mod can come back. Its highest number stays, so that no number is used again.
 * @param all Each mod's versions are in order.
 */
function overLimit(all: readonly Version[]): Version[] {
  const spare: Version[] = [];
  const dropped: Version[] = [];
  for (const id of new Set(all.map((version) => version.id))) {
    const versions = all.filter((version) => version.id === id);
    const staying = [versions.at(-1), ...versions.filter(({ isDiscarded }) => !isDiscarded).slice(-2)];
    const unnamed = versions.filter(({ name }) => name === undefined);
    const others = unnamed.filter((version) => !staying.includes(version));
    dropped.push(...others.splice(0, Math.max(0, unnamed.length - MAX_VERSIONS)));
    spare.push(...others);
  }
  const droppable = new Set([...spare, ...dropped]);
  const counted = new Set(digestsIn(all.filter((version) => !droppable.has(version))));
  let bytes = 0;
  for (const version of spare.sort((a, b) => b.savedAt - a.savedAt || b.number - a.number)) {
    for (const { digest, size } of version.files) {
      if (!counted.has(digest)) bytes += size;
      counted.add(digest);
    }
    if (bytes > MAX_VERSION_BYTES) dropped.push(version);
  }
  return dropped;
}

/** `numbers` has the version that holds each state, or undefined for a state that was not settled. */
export function planRecording(
  index: VersionIndex,
  states: readonly ModState[],
): VersionChanges & { numbers: (number | undefined)[] } {
  const put: Version[] = [];
  const contents = new Map<string, Uint8Array>();
  const numbers = states.map(({ mod, receipt, kind, savedAt = Date.now(), isSettled }) => {
    const { id, isLone } = mod;
    const known = [...index.of(id), ...put.filter((version) => version.id === id)];
    const files = filesOf(index, mod);
    const candidates = { saved: [lastSaved(known)], discarded: [known.at(-1)], backup: known }[kind];
    const same = candidates.find((version) => version?.isLone === isLone && isSameFiles(version.files, files));
    if (!same && isSettled?.() === false) return undefined;
    addContents(index, mod, files, contents);
    if (same) return same.number;
    const number = 1 + [...known, ...index.damaged(id)].reduce((highest, one) => Math.max(highest, one.number), 0);
    put.push({
      format: VERSION_FORMAT,
      id,
      number,
      savedAt,
      ...(kind === "backup" && { name: `backup-${number}` }),
      ...(kind !== "saved" && { isDiscarded: true }),
      isLone,
      ...(receipt && { receipt }),
      files,
    });
    return number;
  });
  const all = put.length > 0 ? [...index.all(), ...put] : [];
  const dropped = overLimit(all).filter((version) => !put.includes(version));
  const left = all.filter((version) => !dropped.includes(version));
  return { dropped, freed: freedBy(index, dropped, left), put, contents, numbers };
}

/** The name moves here from any other version of the mod that has it. An empty name clears the version's. */
export function planNaming(index: VersionIndex, id: string, number: number, name: string): VersionChanges {
  const put = index.of(id).flatMap(({ name: old, ...version }): Version[] => {
    if (version.number === number) return [name === "" ? version : { ...version, name }];
    return old === name ? [version] : [];
  });
  return { ...NO_CHANGES, put };
}

export function planForgetting(index: VersionIndex, id: string): VersionChanges {
  const dropped = index.of(id);
  const left = index.all().filter((version) => version.id !== id);
  return { ...NO_CHANGES, dropped, freed: freedBy(index, dropped, left) };
}

export interface Renaming {
  readonly id: string;
  readonly newId: string;
  /** The receipt that a copy of a shipped mod gains by being renamed, and that its versions need too. */
  readonly receipt?: Receipt | undefined;
  /** The ids of the mods in the store. */
  readonly taken: readonly string[];
}

/**
 * Rewrites a mod's versions as they would be under its new id. The versions of a deleted mod that had the new id make
 * way, to a free id. A version that cannot be read stays where it is, and so does one that it is in the way of.
 */
export function planRenaming(index: VersionIndex, { id, newId, receipt, taken }: Renaming): VersionChanges {
  const put: Version[] = [];
  const dropped: Version[] = [];
  const contents = new Map<string, Uint8Array>();
  const move = (version: Version, to: string, gained?: Receipt): void => {
    const staying = [...index.damaged(to), ...index.of(to).filter((other) => !dropped.includes(other))];
    if (staying.some(({ number }) => number === version.number)) return;
    try {
      const mod = withId(readVersion(index, version), to);
      const files = filesOf(index, mod);
      const origin = version.receipt ?? gained;
      addContents(index, mod, files, contents);
      put.push({ ...version, id: to, files, ...(origin && { receipt: { ...origin, files: {} } }) });
      dropped.push(version);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  };
  const isFree = (other: string): boolean => other !== newId && !taken.includes(other) && index.of(other).length === 0;
  const freeId = firstFreeId(newId, isFree);
  for (const version of index.of(newId)) move(version, freeId);
  for (const version of index.of(id)) move(version, newId, receipt);
  const isMoved = (version: Version): boolean =>
    dropped.some((moved) => moved.id === version.id && moved.number === version.number);
  const left = [...index.all().filter((version) => !isMoved(version)), ...put];
  return { dropped, freed: freedBy(index, dropped, left), put, contents };
}
