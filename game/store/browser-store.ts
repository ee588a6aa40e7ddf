/** The mod store of an exported site. The site's pack holds the shipped mods, and the browser holds the user's. */

import {
  type CompiledMod,
  compileMod,
  digest,
  digestsOf,
  isNewer,
  type ModSource,
  type Pack,
  type PackedMod,
  pathInMods,
  sourceOfPacked,
} from "#runtime";
import { type BrowserMod, type BrowserRecord, parseRecord } from "./browser-format.ts";
import type { FileVersion, ModEdit, ModReplacement, StoreChange } from "./changes.ts";
import { isEdited } from "./receipts.ts";
import { record as recordVersions } from "./recording.ts";
import { looksShipped } from "./shipped.ts";
import { ModStore, StaleStoreError, type Written } from "./store.ts";
import type { StoredMod } from "./stored-mod.ts";
import type { VersionStorage } from "./versions.ts";

/** One value in the browser's storage. */
export interface StorageSlot<Value = BrowserRecord> {
  /** Whether the browser has refused a change, which is then only in memory. */
  readonly hasUnstored?: boolean;
  read(): Promise<unknown>;
  /** Reads and writes in one transaction, so that two tabs do not overwrite each other. */
  update(change: (stored: unknown) => Value): Promise<void>;
}

/** Where a site keeps what is the visitor's. */
export interface BrowserStorage {
  readonly mods: StorageSlot;
  readonly versions: VersionStorage;
}

type Compile = (mod: PackedMod) => CompiledMod;

const compilePacked: Compile = (mod) => compileMod(sourceOfPacked(mod));

function storedMods(mods: readonly BrowserMod[], compile: Compile): Map<string, StoredMod> {
  const stored = (mod: BrowserMod): StoredMod => ({
    id: mod.id,
    name: mod.id,
    size: [...mod.files.values()].reduce((sum, { length }) => sum + length, 0),
    isCopyOfSite: Boolean(mod.shadows),
    read: () => ({ id: mod.id, isLone: mod.isLone, files: mod.files }),
    compile: () => compile(mod),
    receipt: () => mod.receipt,
    hasExtras: () => false,
  });
  return new Map(mods.map((mod) => [mod.id, stored(mod)]));
}

const digestOf = (mod: PackedMod | undefined): string =>
  mod ? digest(new TextEncoder().encode(JSON.stringify(Object.entries(digestsOf(mod)).sort()))) : "";

/** Two mods have the same key if they have the same id and files. */
export const keyOf = (mod: PackedMod): string => `${mod.id} ${digestOf(mod)}`;

/**
 * Whether the site's author has published this mod anew since the visitor installed their unedited copy. A copy from
 * format 1 does not say what it shadowed, so it gives way only to a higher version.
 */
function isSuperseded(copy: BrowserMod, published: PackedMod | undefined): boolean {
  if (!published || !copy.receipt || isEdited(copy, copy.receipt)) return false;
  if (copy.shadows) return copy.shadows !== digestOf(published);
  const latest = compilePacked(published);
  // A newer game may ship a mod with the id of one that the visitor has. That is another mod, and not an update.
  if (looksShipped(copy.id, latest.manifest.name)) return false;
  return copy.shadows !== undefined || isNewer(latest, compilePacked(copy));
}

export class BrowserStore extends ModStore {
  protected readonly shipped: ReadonlyMap<string, StoredMod>;
  protected readonly own: ReadonlyMap<string, StoredMod>;
  /** A copy of a shipped mod would hide the author's later updates to the site. */
  protected readonly copiesShipped = false;

  /** The ids of the visitor's copies that the site has updated since. They stay stored, but the site's versions fly. */
  readonly superseded: readonly string[];
  readonly versions: VersionStorage;

  /** @param record The result of `migrateRecord` for the stored mods. */
  constructor(
    private readonly site: Pack,
    private readonly storage: BrowserStorage,
    private readonly record: BrowserRecord,
    compile = compilePacked,
  ) {
    super();
    this.versions = storage.versions;
    this.shipped = storedMods(site.mods, compile);
    this.superseded = record.mods
      .filter((mod) => isSuperseded(mod, this.shipped.get(mod.id)?.read()))
      .map(({ id }) => id);
    this.own = storedMods(
      record.mods.filter(({ id }) => !this.superseded.includes(id)),
      compile,
    );
  }

  /** The ids of the copies that the visitor has changed, and that now hide a later version on the site. */
  get outdated(): string[] {
    const hidesUpdate = ({ id, shadows }: BrowserMod): boolean =>
      this.own.has(id) && this.shipped.has(id) && Boolean(shadows) && shadows !== this.siteDigestOf(id);
    return this.record.mods.filter(hidesUpdate).map(({ id }) => id);
  }

  /** The ids of the mods that the visitor has written or changed, and so cannot get again from a pack or the site. */
  get authored(): string[] {
    return this.record.mods.flatMap((mod) => (!mod.receipt || isEdited(mod, mod.receipt) ? mod.id : []));
  }

  async importBackups(): Promise<void> {
    const { backups } = this.record;
    if (backups.length === 0) return;
    const states = backups.map(({ receipt, ...mod }) => ({ kind: "backup", mod, receipt }) as const);
    if ((await recordVersions(this, states)).problem !== undefined) return;
    const imported = new Set(backups.map(keyOf));
    await this.storage.mods.update((stored) => {
      const record = parseRecord(stored, this.record);
      return { ...record, backups: record.backups.filter((mod) => !imported.has(keyOf(mod))) };
    });
  }

  private siteDigestOf(id: string): string {
    return digestOf(this.shipped.get(id)?.read());
  }

  override remove(ids: readonly string[], force: boolean): Promise<string[]> {
    const isDormant = ids.every((id) => this.superseded.includes(id));
    return isDormant
      ? this.commit(ids.map((id) => ({ kind: "replace", id, evictions: [] })))
      : super.remove(ids, force);
  }

  protected names(): string[] {
    return [...this.own.keys()];
  }

  protected compileSource(source: ModSource): CompiledMod {
    return compileMod(source);
  }

  private applyReplacement(record: BrowserRecord, { id, evictions, added }: ModReplacement): BrowserRecord {
    const removed = [id, ...evictions.map(({ name }) => name)];
    const isDisplaced = (mod: BrowserMod): boolean => evictions.some((one) => one.isDisplaced && one.name === mod.id);
    const kept = record.mods.filter((mod) => !removed.includes(mod.id));
    return {
      ...record,
      mods: added ? [...kept, { ...added.mod, receipt: added.receipt, shadows: this.siteDigestOf(id) }] : kept,
      backups: [...record.backups, ...record.mods.filter(isDisplaced)],
    };
  }

  private applyEdit(record: BrowserRecord, edit: ModEdit): BrowserRecord {
    const { id, written, receipt, removed, lost = [], discarded = [] } = edit;
    const old = this.own.has(id) ? record.mods.find((mod) => mod.id === id) : undefined;
    const isRenamed = written.id !== id;
    // A lone mod's file is named after the mod, so a rename writes it anew.
    const kept = [...(old?.files ?? [])].filter(([path]) => !removed.includes(path) && !(isRenamed && old?.isLone));
    const files = new Map([...kept, ...written.files]);
    const origin = isRenamed ? {} : { shadows: this.siteDigestOf(id), ...old };
    const next = { ...origin, ...(receipt !== undefined && { receipt: receipt ?? undefined }), ...written, files };
    const withFiles = (given: readonly FileVersion[]): BrowserMod => ({
      id,
      isLone: written.isLone,
      receipt: old?.receipt,
      files: new Map([...(old?.files ?? []), ...given]),
    });
    const displaced = [lost, discarded].filter(({ length }) => length > 0).map(withFiles);
    const others = record.mods.filter((mod) => mod.id !== id && mod.id !== next.id);
    return {
      ...record,
      mods: files.size > 0 ? [...others, next] : others,
      backups: [...record.backups, ...displaced],
    };
  }

  protected async write(changes: readonly StoreChange[]): Promise<Written> {
    // An install or a removal was checked against all of the mods, and an edit against only its own.
    const isChecked = ({ id }: BrowserMod): boolean =>
      changes.some((change) => change.kind !== "edit" || [change.id, change.written.id].includes(id));
    const signatureOf = ({ mods }: BrowserRecord): string => mods.filter(isChecked).map(keyOf).join();
    let { record } = this;
    await this.storage.mods.update((stored) => {
      record = parseRecord(stored, this.record);
      if (signatureOf(record) !== signatureOf(this.record)) throw new StaleStoreError();
      for (const change of changes)
        record = change.kind === "edit" ? this.applyEdit(record, change) : this.applyReplacement(record, change);
      return record;
    });
    const displaced = changes.flatMap((change) =>
      change.kind === "edit"
        ? [...(change.lost ?? []), ...(change.discarded ?? [])].map(([path]) => pathInMods(change.written, path))
        : change.evictions.flatMap(({ name, isDisplaced }) => (isDisplaced ? name : [])),
    );
    const notes = [...new Set(displaced)].map((name) =>
      this.storage.mods.hasUnstored
        ? `The browser could not store the old ${name}. It is in Versions only until you close this page.`
        : `The old ${name} is kept in Versions.`,
    );
    return { notes, reopen: () => new BrowserStore(this.site, this.storage, record) };
  }
}
