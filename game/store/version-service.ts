/** What the editor, the lab and the `versions` command do with versions: list, read, name, restore and forget them. */

import { InputError, type ModSource, type PackedMod, sourceOfPacked } from "#runtime";
import type { FileVersion, StoreChange } from "./changes.ts";
import { differences, type Receipt } from "./receipts.ts";
import { recordMods } from "./recording.ts";
import type { ModStore } from "./store.ts";
import { planEviction } from "./stored-mod.ts";
import { textFilesOf } from "./text-edits.ts";
import { filesOf, isSameBytes, isSameFiles, planForgetting, planNaming } from "./version-plans.ts";
import {
  checkVersionName,
  findVersion,
  lastSaved,
  readVersion,
  type Version,
  type VersionChanges,
  type VersionIndex,
  type VersionInfo,
} from "./versions.ts";

export interface ListedVersion extends VersionInfo {
  /** How the version differs from the save before it, in phrases such as "changed main.ts". Empty for the oldest. */
  readonly changes: readonly string[];
  /** How the mod as it is stored now differs from the version, in the same phrases. */
  readonly since: readonly string[];
}

export interface VersionList {
  /** Oldest first, with the discarded ones. */
  readonly versions: readonly ListedVersion[];
  /** The number of the version that is the mod as it is stored now, if one is. */
  readonly current?: number | undefined;
  /** Whether the versions are those of a mod that the user no longer has. */
  readonly isDeleted: boolean;
  /** A sentence for each damaged version, and for whatever stops new ones from being stored. */
  readonly problems: readonly string[];
}

export interface VersionQueries {
  /** The mod's saved versions, oldest first, with no discarded one. A shipped mod has none. */
  versions(id: string): Promise<readonly VersionInfo[]>;
  /** What the loader would compile for this version. */
  sourceAt(id: string, number: number): Promise<ModSource>;
  versionList(id: string): Promise<VersionList>;
  /** The version's text files, keyed by path inside the mod. */
  textAt(id: string, number: number): Promise<Record<string, string>>;
  /** The ids of the mods that have versions and are no longer the user's, the last saved first. */
  deletedMods(): Promise<string[]>;
}

const infoOf = ({ number, savedAt, name, isDiscarded }: Version): VersionInfo => ({
  number,
  savedAt,
  ...(name !== undefined && { name }),
  ...(isDiscarded && { isDiscarded }),
});

const byPath = (files: Version["files"]): Record<string, string> =>
  Object.fromEntries(files.map(({ path, digest }) => [path, digest]));

/** A save that no watcher has seen yet is recorded first, so that the last version is the mod as it is. */
async function openVersions(store: ModStore, id?: string): Promise<{ index: VersionIndex; problems: string[] }> {
  const problems = await recordMods(store, id === undefined ? [] : [id]);
  return { index: await store.versions.open(), problems };
}

/** Returns undefined if the mod is not the user's, or cannot be read. */
function currentFiles(store: ModStore, index: VersionIndex, id: string): Version["files"] | undefined {
  try {
    return store.isOwn(id) ? filesOf(index, store.readWithinLimit(id)) : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export async function listVersions(store: ModStore, id: string): Promise<VersionList> {
  const { index, problems } = await openVersions(store, id);
  const stored = index.of(id);
  const now = currentFiles(store, index, id);
  let before: Version | undefined;
  const versions = stored.map((version): ListedVersion => {
    const files = byPath(version.files);
    const changes = before ? differences(byPath(before.files), files) : [];
    if (!version.isDiscarded) before = version;
    return { ...infoOf(version), changes, since: differences(files, byPath(now ?? [])) };
  });
  const last = lastSaved(stored);
  return {
    versions,
    current: now && last && isSameFiles(last.files, now) ? last.number : undefined,
    isDeleted: !store.isOwn(id) && stored.length > 0,
    problems: [...new Set([...problems, ...index.damaged(id).map(({ problem }) => problem)])],
  };
}

export async function deletedMods(store: ModStore): Promise<string[]> {
  const { index } = await openVersions(store);
  const newestFirst = index.all().toSorted((a, b) => b.savedAt - a.savedAt);
  return [...new Set(newestFirst.map(({ id }) => id))].filter((id) => !store.isOwn(id));
}

/** @param wanted The version's number or name. */
export async function openVersion(
  store: ModStore,
  id: string,
  wanted: number | string,
): Promise<{ mod: PackedMod; version: Version }> {
  const { index } = await openVersions(store, id);
  const version = findVersion(index, id, wanted);
  return { mod: readVersion(index, version), version };
}

async function update(store: ModStore, plan: (index: VersionIndex) => VersionChanges): Promise<void> {
  const problem = await store.versions.update(plan);
  if (problem !== undefined) throw new InputError(problem);
}

/** Returns the version's number. */
export async function nameVersion(
  store: ModStore,
  id: string,
  wanted: number | string,
  typed: string,
): Promise<number> {
  const name = typed.trim().normalize("NFC");
  checkVersionName(name);
  const { number } = findVersion((await openVersions(store, id)).index, id, wanted);
  await update(store, (index) => planNaming(index, id, number, name));
  return number;
}

/** Deletes every version of a deleted mod. */
export async function forgetVersions(store: ModStore, id: string): Promise<void> {
  if (store.isOwn(id)) throw new InputError(`${id} is one of your mods. Only a deleted mod can be forgotten.`);
  if (!(await deletedMods(store)).includes(id)) throw new InputError(`There is no deleted mod "${id}".`);
  await update(store, (index) => planForgetting(index, id));
}

/** Returns the change that makes the user's mod, which may have been deleted, the same as `wanted`. */
function planRestoring(store: ModStore, wanted: PackedMod, receipt: Receipt | undefined): StoreChange {
  const { id, isLone, files } = wanted;
  const replacement = { kind: "replace", id, added: { mod: wanted, receipt }, isRestored: true } as const;
  const edit = { kind: "edit", id, receipt: receipt ?? null, isRestored: true } as const;
  if (store.isShippedInPlace(id)) {
    if (!isLone && !receipt) throw new InputError(`The shipped ${id} is in the place of this version.`);
    return { ...replacement, evictions: isLone ? [] : [planEviction(store.get(id).name, store.get(id), true)] };
  }
  if (!store.isOwn(id)) return { ...edit, written: wanted, removed: [] };
  const stored = store.get(id);
  const now = store.readWhole(id);
  const removed = [...now.files.keys()].filter((path) => !files.has(path));
  if (now.isLone !== isLone || (isLone && removed.length > 0))
    return { ...replacement, evictions: [planEviction(stored.name, stored)] };
  const changed = new Map([...files].filter(([path, bytes]) => !isSameBytes(now.files.get(path), bytes)));
  const lost = [...now.files].filter(([path]): boolean => changed.has(path) || !files.has(path));
  return { ...edit, written: { ...wanted, files: changed }, removed, lost };
}

function planRestoringFile(store: ModStore, { id, files }: PackedMod, path: string): StoreChange {
  const bytes = files.get(path);
  if (!bytes) throw new InputError(`That version of ${id} has no ${path}.`);
  if (!store.isOwn(id)) throw new InputError(`${id} has been deleted. Restore the whole of it.`);
  const now = store.readWithinLimit(id);
  const old = now.files.get(path);
  if (now.isLone && !old) throw new InputError(`${id} is now a single file. Restore the whole version.`);
  const lost: FileVersion[] = old ? [[path, old]] : [];
  return { kind: "edit", id, written: { ...now, files: new Map([[path, bytes]]) }, removed: [], lost };
}

interface Restoring {
  /** Restores only this file. */
  readonly path?: string | undefined;
  readonly isFromPage?: boolean;
}

/** Restoring is a new save. Returns a sentence for each thing that it replaced. */
export async function restoreVersion(
  store: ModStore,
  id: string,
  wanted: number | string,
  { path, isFromPage = false }: Restoring = {},
): Promise<string[]> {
  const { mod, version } = await openVersion(store, id, wanted);
  const change = path === undefined ? planRestoring(store, mod, version.receipt) : planRestoringFile(store, mod, path);
  const paths = change.kind === "edit" ? [...change.written.files.keys(), ...change.removed] : [];
  const objection = isFromPage && store.isOwn(id) && store.whyPageCannotWrite(id, paths);
  if (objection) throw new InputError(objection);
  return store.commit([change]);
}

export function createVersionQueries(open: () => ModStore | Promise<ModStore>): VersionQueries {
  const read = async (id: string, number: number): Promise<PackedMod> =>
    (await openVersion(await open(), id, number)).mod;
  return {
    async versions(id): Promise<VersionInfo[]> {
      const store = await open();
      if (!store.isOwn(id) && store.list().includes(id)) return [];
      const { index } = await openVersions(store, id);
      return index.of(id).flatMap((version) => (version.isDiscarded ? [] : infoOf(version)));
    },
    sourceAt: async (id, number) => sourceOfPacked(await read(id, number)),
    versionList: async (id) => listVersions(await open(), id),
    textAt: async (id, number) => textFilesOf(await read(id, number)),
    deletedMods: async () => deletedMods(await open()),
  };
}
