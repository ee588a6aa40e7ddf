/** The mod store of an exported site. The site's pack holds the shipped mods, and the browser holds the user's. */

import { type CompiledMod, compileMod, type ModSource, type Pack, type PackedMod, sourceOfPacked } from "#runtime";
import { type BrowserMod, type BrowserRecord, parseRecord } from "./browser-format.ts";
import { ModStore, type StoreChange, type StoredMod } from "./store.ts";

/** One value in the browser's storage. */
export interface StorageSlot {
  read(): Promise<unknown>;
  /** Reads and writes in one transaction, so that two tabs do not overwrite each other. */
  update(change: (stored: unknown) => BrowserRecord): Promise<void>;
}

function storedMods(mods: readonly BrowserMod[]): Map<string, StoredMod> {
  const stored = ({ receipt, ...mod }: BrowserMod): StoredMod => ({
    id: mod.id,
    name: mod.id,
    size: [...mod.files.values()].reduce((sum, { length }) => sum + length, 0),
    read: () => mod,
    compile: () => compileMod(sourceOfPacked(mod)),
    receipt: () => receipt,
    hasExtras: () => false,
  });
  return new Map(mods.map((mod) => [mod.id, stored(mod)]));
}

export class BrowserStore extends ModStore {
  protected readonly shipped: ReadonlyMap<string, StoredMod>;
  protected readonly own: ReadonlyMap<string, StoredMod>;
  /** A copy of a shipped mod would hide the author's later updates to the site. */
  protected readonly copiesShipped = false;

  /** @param record The result of `migrateRecord` for the slot's value. */
  constructor(
    site: Pack,
    private readonly slot: StorageSlot,
    private readonly record: BrowserRecord,
  ) {
    super();
    this.shipped = storedMods(site.mods);
    this.own = storedMods(record.mods);
  }

  protected names(): string[] {
    return [...this.own.keys()];
  }

  protected compileSource(source: ModSource): CompiledMod {
    return compileMod(source);
  }

  protected async commit(changes: readonly StoreChange[]): Promise<string[]> {
    const evictions = changes.flatMap((change) => change.evictions);
    const backedUp = evictions.filter(({ needsBackup }) => needsBackup).map(({ name }) => name);
    const removed = [...evictions.map(({ name }) => name), ...changes.map(({ id }) => id)];
    const added = changes.flatMap(({ added }) => (added ? { ...added.mod, receipt: added.receipt } : []));
    await this.slot.update((stored) => {
      const { format, mods, backups } = parseRecord(stored, this.record);
      return {
        format,
        mods: [...mods.filter(({ id }) => !removed.includes(id)), ...added],
        backups: [...backups, ...mods.filter(({ id }) => backedUp.includes(id))],
      };
    });
    return backedUp.map((name) => `The old ${name} is kept in this browser.`);
  }

  protected writeFiles(mod: PackedMod): Promise<void> {
    return this.slot.update((stored) => {
      const record = parseRecord(stored, this.record);
      const old = record.mods.find(({ id }) => id === mod.id);
      const saved = { ...old, ...mod, files: new Map([...(old?.files ?? []), ...mod.files]) };
      return { ...record, mods: [...record.mods.filter((other) => other !== old), saved] };
    });
  }
}
