/** Runs an exported site's mod store, over IndexedDB. */

import { get, update } from "idb-keyval";
import { type CompiledMod, InputError, linkAll, type Pack, readPack } from "#runtime";
import { SITE_PACK } from "../../server/api.ts";
import { type BrowserRecord, EMPTY_RECORD, migrateRecord } from "../../store/browser-format.ts";
import { BrowserStore, type StorageSlot } from "../../store/browser-store.ts";
import { createPackService, type PackService } from "../../store/pack-service.ts";
import { retryIfStale } from "../../store/store.ts";

export interface SiteMods {
  readonly mods: CompiledMod[];
  /** The id of the mod that the site was made for. */
  readonly featured: string | undefined;
  /** The ids of the mods that the visitor has installed, and of those among them that the site has since updated. */
  readonly installed: string[];
  readonly superseded: readonly string[];
  /** Why the visitor's own mods could not be read, if they could not. */
  readonly problem: string | undefined;
}

export interface SiteWorker extends PackService {
  /** Must be called before any other method. */
  open(siteZip: Uint8Array, storageKey: string): Promise<void>;
  load(): Promise<SiteMods>;
  remove(id: string): Promise<unknown>;
}

/** Where a browser denies storage, as it may in a frame, nothing was stored, so only a change is an error. */
function slotAt(key: string): StorageSlot {
  return {
    read: async () => {
      try {
        return await get(key);
      } catch {
        return undefined;
      }
    },
    update: async (change) => {
      try {
        await update(key, change);
      } catch (error) {
        if (error instanceof InputError) throw error;
        throw new InputError(
          "Nothing was changed, because this browser's storage is full or is denied to the page. If the game is in a frame, open it in a tab of its own.",
        );
      }
    },
  };
}

export function createSiteWorker(): SiteWorker {
  let site: Pack;
  let slot: StorageSlot;
  const readRecord = async (): Promise<BrowserRecord> => migrateRecord(await slot.read());
  const openStore = async (): Promise<BrowserStore> => new BrowserStore(site, slot, await readRecord());
  return {
    ...createPackService(openStore),
    async open(siteZip, key): Promise<void> {
      site = await readPack(siteZip, SITE_PACK);
      slot = slotAt(key);
    },
    async load(): Promise<SiteMods> {
      let problem: string | undefined;
      const record = await readRecord().catch(({ message }: Error) => {
        problem = message;
        return EMPTY_RECORD;
      });
      const store = new BrowserStore(site, slot, record);
      const mods = [...linkAll(store.unlinked()).values()];
      const installed = record.mods.map(({ id }) => id);
      return { mods, featured: site.mods[0]?.id, installed, superseded: store.superseded, problem };
    },
    remove: (id) => retryIfStale(async () => (await openStore()).remove([id], false)),
  };
}
