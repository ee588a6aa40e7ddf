/** Lets a site go on working when the browser's storage is full or denied. */

import { InputError } from "#runtime";
import { type BrowserMod, type BrowserRecord, migrateRecord, parseRecord } from "./browser-format.ts";
import { keyOf, type StorageSlot } from "./browser-store.ts";

interface Unstored {
  /** What the storage held when the write failed. */
  readonly base: BrowserRecord;
  readonly record: BrowserRecord;
}

/** Returns the mods in `all` that none of the `others` is identical to. */
function without(all: readonly BrowserMod[], others: readonly BrowserMod[]): BrowserMod[] {
  const keys = new Set(others.map(keyOf));
  return all.filter((mod) => !keys.has(keyOf(mod)));
}

/** A three-way merge. If another tab has stored a mod that was changed here too, that state waits to become a version. */
function merge({ base, record }: Unstored, stored: BrowserRecord): BrowserRecord {
  const written = without(record.mods, base.mods);
  const changed = new Set([...written, ...without(base.mods, record.mods)].map(({ id }) => id));
  const displaced = stored.mods.filter(({ id }) => changed.has(id));
  return {
    ...stored,
    mods: [...stored.mods.filter(({ id }) => !changed.has(id)), ...written],
    backups: [
      ...without(stored.backups, without(base.backups, record.backups)),
      ...without(record.backups, base.backups),
      ...without(displaced, [...base.mods, ...written]),
    ],
  };
}

/**
 * Holds in memory the changes that the storage refused, so that the mods still fly and can be downloaded. Each later
 * change tries to store all of them again, so a removal is never stored without what it displaced.
 */
export class BufferedSlot implements StorageSlot {
  isDenied = false;
  private unstored: Unstored | undefined;

  constructor(private readonly storage: StorageSlot) {}

  get hasUnstored(): boolean {
    return this.unstored !== undefined;
  }

  private async readStorage(): Promise<unknown> {
    try {
      const stored = await this.storage.read();
      this.isDenied = false;
      return stored;
    } catch {
      this.isDenied = true;
      return undefined;
    }
  }

  private withUnstored(stored: BrowserRecord): BrowserRecord {
    return this.unstored ? merge(this.unstored, stored) : stored;
  }

  async read(): Promise<unknown> {
    const stored = await this.readStorage();
    return this.unstored ? this.withUnstored(await migrateRecord(stored)) : stored;
  }

  async update(change: (stored: unknown) => BrowserRecord): Promise<void> {
    const { unstored } = this;
    try {
      await this.storage.update((stored) =>
        change(unstored ? merge(unstored, parseRecord(stored, unstored.base)) : stored),
      );
      if (this.unstored === unstored) this.unstored = undefined;
    } catch (error) {
      if (error instanceof InputError) throw error;
      const base = await migrateRecord(await this.readStorage());
      this.unstored = { base, record: change(this.withUnstored(base)) };
    }
  }
}
