/**
 * Records a store's mods as versions. A failure to record never fails a change: whatever the change would then lose is
 * left in it, for the store to displace.
 */

import { InputError, inMiB, MAX_UNPACKED_BYTES, type PackedMod, pathInMods } from "#runtime";
import type { ModEdit, ModReplacement, StoreChange } from "./changes.ts";
import type { StoredMod } from "./stored-mod.ts";
import { filesOf, type ModState, NO_CHANGES, planRecording, planRenaming } from "./version-plans.ts";
import { isPathInMod, lastSaved, type Version, type VersionStorage } from "./versions.ts";

/** The parts of a `ModStore` that recording uses. */
export interface RecordedStore {
  readonly versions: VersionStorage;
  list(): string[];
  get(id: string): StoredMod;
  isOwn(id: string): boolean;
  hasChanged(id: string): boolean;
  looksHalfSaved(id: string): boolean;
  importBackups(): Promise<void>;
}

export interface Recorded {
  /** The stored version that holds each state, if one does. */
  readonly numbers: readonly (number | undefined)[];
  readonly problem: string | undefined;
}

/** A version that holds something that a change deleted or replaced. */
export interface KeptVersion {
  readonly id: string;
  readonly number: number;
  /** A sentence for the user. */
  readonly note: string;
}

export async function record(store: RecordedStore, states: readonly ModState[]): Promise<Recorded> {
  let numbers: Recorded["numbers"] = [];
  if (states.length === 0) return { numbers, problem: undefined };
  const problem = await store.versions.update((index) => {
    const plan = planRecording(index, states);
    numbers = plan.numbers;
    return plan;
  });
  return { numbers: problem === undefined ? numbers : [], problem };
}

/** Returns the user's mod as it is stored, or why it cannot be a version. */
function stateOf(store: RecordedStore, id: string, isSettled: (id: string) => boolean): ModState | string {
  const stored = store.get(id);
  if (stored.size > MAX_UNPACKED_BYTES)
    return `${id} has no new versions, since it is over ${inMiB(MAX_UNPACKED_BYTES)}.`;
  if (stored.whyIncomplete) return `${id} has no new versions, since ${stored.whyIncomplete}.`;
  try {
    const mod = stored.read();
    if (mod.files.size === 0) return `${id} has no new versions, since none of its files can be read.`;
    const odd = [...mod.files.keys()].find((path) => !isPathInMod(path));
    if (odd !== undefined) return `${id} has no new versions, since the name "${odd}" cannot be stored.`;
    return { kind: "saved", mod, receipt: stored.receipt(), isSettled: () => !store.hasChanged(id) && isSettled(id) };
  } catch (error) {
    if (error instanceof InputError) return `${id} has no new versions. ${error.message}`;
    throw error;
  }
}

/**
 * Records those of these mods that are the user's and differ from their last version. Returns what went wrong.
 * @param isSettled Says whether a mod can be taken to be completely written.
 */
export async function recordMods(
  store: RecordedStore,
  ids: readonly string[],
  isSettled = (id: string): boolean => !store.looksHalfSaved(id),
): Promise<string[]> {
  await store.importBackups();
  const states = ids.filter((id) => store.isOwn(id)).map((id) => stateOf(store, id, isSettled));
  const { problem } = await record(
    store,
    states.filter((state) => typeof state !== "string"),
  );
  return [...states.filter((state) => typeof state === "string"), ...(problem === undefined ? [] : [problem])];
}

/** Moves the versions of a mod that has gone to a new mod with the same contents, as renaming it by hand makes. */
export async function followRename(store: RecordedStore, id: string, newId: string): Promise<void> {
  const state = store.isOwn(newId) && !store.isOwn(id) ? stateOf(store, newId, () => true) : "";
  if (typeof state === "string") return;
  const contentsOf = (files: Version["files"] = []): string =>
    files
      .map(({ digest }) => digest)
      .sort()
      .join();
  await store.versions.update((index) => {
    const isRenamed =
      index.of(newId).length === 0 &&
      contentsOf(lastSaved(index.of(id))?.files) === contentsOf(filesOf(index, state.mod));
    return isRenamed ? planRenaming(index, { id, newId, taken: store.list() }) : NO_CHANGES;
  });
}

/** Returns the number of the stored version that holds the user's mod as it is, recording one if need be. */
export async function recordMod(store: RecordedStore, id: string): Promise<number | undefined> {
  const state = store.isOwn(id) ? stateOf(store, id, () => true) : "";
  return typeof state === "string" ? undefined : (await record(store, [state])).numbers[0];
}

export const keptAs = (what: string, id: string, number: number): KeptVersion => ({
  id,
  number,
  note: `${what} is kept in Versions, as ${id}@${number}.`,
});

async function beforeReplacement(
  store: RecordedStore,
  change: ModReplacement,
  kept: KeptVersion[],
): Promise<StoreChange> {
  const evictions = [];
  for (const eviction of change.evictions) {
    const { name, work, isDisplaced } = eviction;
    const number = work === undefined ? undefined : await recordMod(store, work);
    if (work !== undefined && number !== undefined) kept.push(keptAs(`The old ${name}`, work, number));
    evictions.push({ ...eviction, isDisplaced: isDisplaced || (work !== undefined && number === undefined) });
  }
  return { ...change, evictions };
}

async function beforeEdit(store: RecordedStore, change: ModEdit, kept: KeptVersion[]): Promise<StoreChange> {
  const { id, written, lost = [], discarded = [] } = change;
  const saved = await recordMod(store, id);
  const [[path] = []] = lost;
  if (saved !== undefined && path !== undefined)
    kept.push(keptAs(`The old ${lost.length === 1 ? pathInMods(written, path) : id}`, id, saved));
  let unsaved: number | undefined;
  if (discarded.length > 0) {
    const stored = store.isOwn(id) ? store.get(id) : undefined;
    const mod = { id, isLone: written.isLone, files: new Map([...(stored?.read().files ?? []), ...discarded]) };
    [unsaved] = (await record(store, [{ kind: "discarded", mod, receipt: stored?.receipt() }])).numbers;
    if (unsaved !== undefined) kept.push(keptAs("Your unsaved text", id, unsaved));
  }
  return { ...change, lost: saved === undefined ? lost : [], discarded: unsaved === undefined ? discarded : [] };
}

/** Records what the changes are about to replace. Returns them with only what no version holds left to be displaced. */
export async function recordBefore(
  store: RecordedStore,
  planned: readonly StoreChange[],
): Promise<{ changes: StoreChange[]; kept: KeptVersion[] }> {
  await store.importBackups();
  const changes: StoreChange[] = [];
  const kept: KeptVersion[] = [];
  for (const change of planned)
    changes.push(
      await (change.kind === "edit" ? beforeEdit(store, change, kept) : beforeReplacement(store, change, kept)),
    );
  return { changes, kept };
}

/**
 * Records what the changes have made. A mod from a pack waits until it is changed or played, since it can be had again.
 * Every update is queued at once, so that whoever lists the versions next finds them.
 * @param store Opened after the changes.
 */
export async function recordAfter(store: RecordedStore, changes: readonly StoreChange[]): Promise<void> {
  const updates: Promise<unknown>[] = [];
  for (const change of changes) {
    if (change.kind === "replace" && !change.isRestored) continue;
    const { id } = change.kind === "edit" ? change.written : change;
    const unedited: PackedMod | undefined = change.kind === "edit" ? change.unedited : undefined;
    if (change.kind === "edit" && id !== change.id) {
      const receipt = change.receipt?.pack === change.id ? change.receipt : undefined;
      const renaming = { id: change.id, newId: id, receipt, taken: [...store.list(), change.id] };
      updates.push(store.versions.update((index) => planRenaming(index, renaming)));
    }
    if (unedited) updates.push(record(store, [{ kind: "saved", mod: unedited }]));
    updates.push(recordMod(store, id));
  }
  await Promise.all(updates);
}
