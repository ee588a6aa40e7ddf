import { get, update } from "idb-keyval";
import { InputError } from "#runtime";
import { type BrowserMod, type BrowserRecord, migrateRecord, parseRecord } from "../../store/browser-format.ts";
import type { StorageSlot } from "../../store/browser-store.ts";

/**
 * One value in IndexedDB. If the storage is full or denied, the mods that could not be stored are held in memory, so
 * that they still fly and can be shared, and each later change tries to store them again.
 */
export class IndexedDbSlot implements StorageSlot {
  isDenied = false;
  private readonly unstored = new Map<string, BrowserMod | null>();

  constructor(private readonly key: string) {}

  get hasUnstored(): boolean {
    return [...this.unstored.values()].some(Boolean);
  }

  private withUnstored(record: BrowserRecord): BrowserRecord {
    const stored = record.mods.filter(({ id }) => !this.unstored.has(id));
    return { ...record, mods: [...stored, ...[...this.unstored.values()].filter((mod) => mod !== null)] };
  }

  async read(): Promise<unknown> {
    let stored: unknown;
    try {
      stored = await get(this.key);
      this.isDenied = false;
    } catch {
      this.isDenied = true;
    }
    return this.unstored.size > 0 ? this.withUnstored(await migrateRecord(stored)) : stored;
  }

  async update(change: (stored: unknown) => BrowserRecord): Promise<void> {
    const held = this.unstored.size > 0 && (await migrateRecord(await this.read()));
    try {
      await update(this.key, (stored) => change(held ? this.withUnstored(parseRecord(stored, held)) : stored));
      this.unstored.clear();
    } catch (error) {
      if (error instanceof InputError) throw error;
      const before = await migrateRecord(await this.read());
      const { mods } = change(before);
      for (const { id } of before.mods) if (!mods.some((mod) => mod.id === id)) this.unstored.set(id, null);
      for (const mod of mods) if (!before.mods.includes(mod)) this.unstored.set(mod.id, mod);
    }
  }
}
