/** Runs an exported site's mod store, over IndexedDB. */

import { get, update } from "idb-keyval";
import { type CompiledMod, linkAll, type Pack, readPack } from "#runtime";
import { SITE_PACK } from "../../server/api.ts";
import { type BrowserRecord, EMPTY_RECORD, migrateRecord } from "../../store/browser-format.ts";
import { BrowserStore, type StorageSlot } from "../../store/browser-store.ts";
import { createPackService, type PackService } from "../../store/pack-service.ts";

export interface SiteMods {
  readonly mods: CompiledMod[];
  /** The id of the mod that the site was made for. */
  readonly featured: string | undefined;
  /** The names of the packs that the visitor has installed. */
  readonly packs: string[];
  /** Why the visitor's own mods could not be read, if they could not. */
  readonly problem: string | undefined;
}

export interface SiteWorker extends PackService {
  /** Must be called before any other method. */
  open(siteZip: Uint8Array, storageKey: string): Promise<void>;
  load(): Promise<SiteMods>;
  removePack(name: string): Promise<unknown>;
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
      slot = { read: () => get(key), update: (change) => update(key, change) };
    },
    async load(): Promise<SiteMods> {
      let problem: string | undefined;
      const record = await readRecord().catch(({ message }: Error) => {
        problem = message;
        return EMPTY_RECORD;
      });
      const mods = [...linkAll(new BrowserStore(site, slot, record).unlinked()).values()];
      const packs = [...new Set(record.mods.flatMap(({ receipt }) => receipt?.pack ?? []))];
      return { mods, featured: site.mods[0]?.id, packs, problem };
    },
    async removePack(name): Promise<unknown> {
      const store = await openStore();
      const ids = store.list().filter((id) => store.get(id).receipt()?.pack === name);
      return store.remove(ids, false);
    },
  };
}
