/** Opens shared links, and runs an exported site's mod store. */

import { createStore, get, update } from "idb-keyval";
import {
  type CompiledMod,
  compileMod,
  linkAll,
  loadEngine,
  type ModChange,
  type Pack,
  type PackedMod,
  readPack,
  sourceOfPacked,
} from "#runtime";
import { SITE_PACK } from "../../server/api.ts";
import { changesBetween } from "../../sim/mod-registry.ts";
import { type BrowserRecord, EMPTY_RECORD, migrateRecord } from "../../store/browser-format.ts";
import { type BrowserStorage, BrowserStore } from "../../store/browser-store.ts";
import { BrowserVersions } from "../../store/browser-versions.ts";
import { BufferedSlot } from "../../store/buffered-slot.ts";
import { createInventory, type Inventory } from "../../store/inventory.ts";
import { type ServedScenario, scenariosOf } from "../../store/mod-scenarios.ts";
import { createPackService, type PackService } from "../../store/pack-service.ts";
import { openSharedPack, type PresentMod, type SharedPack } from "../../store/shared-pack.ts";
import {
  createSourceService,
  type OperationName,
  type RequestOf,
  type SourceService,
} from "../../store/source-service.ts";
import { NeedsForceError, retryIfStale } from "../../store/store.ts";

export interface SiteMods {
  /** What has changed since this worker last said. The first time, that is every mod. */
  readonly changes: readonly ModChange[];
  /** The id of the mod that the site was made for. */
  readonly featured: string | undefined;
  /** The ids of the mods that the visitor has installed, and of those among them that the site has since updated. */
  readonly installed: string[];
  readonly superseded: readonly string[];
  /** The ids of the mods that the visitor has written or changed. */
  readonly authored: readonly string[];
  readonly outdated: readonly string[];
  /** Why the visitor's own mods could not be read, if they could not. */
  readonly problem: string | undefined;
  readonly isDenied: boolean;
  /** Whether some changes are only in this worker's memory. */
  readonly hasUnstored: boolean;
}

export interface PackWorker extends PackService, SourceService, Inventory {
  openShared(zip: Uint8Array, present: ReadonlyMap<string, PresentMod>): Promise<SharedPack>;
  /** Must be called before any method but `openShared`. */
  openSite(siteZip: Uint8Array, storageKey: string): Promise<void>;
  load(): Promise<SiteMods>;
  /** This is `change` and then `load`, with no trip to the page between them to delay a save. */
  changeAndLoad(name: OperationName, request: RequestOf<OperationName>): Promise<{ result: unknown; loaded: SiteMods }>;
  ownScenarios(): Promise<ServedScenario[]>;
  /** Returns false, with nothing removed, if the visitor wrote or edited the mod. */
  uninstall(id: string): Promise<boolean>;
}

/** Returns a compiler that remembers the last version of each mod, so that a save compiles only what it changed. */
function createCachedCompiler(): (mod: PackedMod) => CompiledMod {
  const cache = new Map<string, { packed: PackedMod; key: string; compiled: CompiledMod }>();
  return (packed) => {
    const cached = cache.get(packed.id);
    if (cached?.packed === packed) return cached.compiled;
    const source = sourceOfPacked(packed);
    const key = JSON.stringify(source.files);
    const compiled = cached?.key === key ? cached.compiled : compileMod(source);
    cache.set(packed.id, { packed, key, compiled });
    return compiled;
  };
}

export function createPackWorker(): PackWorker {
  let site: Pack;
  let slot: BufferedSlot;
  let storage: BrowserStorage;
  const compile = createCachedCompiler();
  const readRecord = async (): Promise<BrowserRecord> => migrateRecord(await slot.read());
  const openStore = async (): Promise<BrowserStore> => new BrowserStore(site, storage, await readRecord(), compile);
  let announced: readonly CompiledMod[] = [];
  const worker: PackWorker = {
    ...createPackService(openStore),
    ...createSourceService(openStore),
    // A site's own mods fly even if the visitor's cannot be read.
    ...createInventory(() => openStore().catch(() => new BrowserStore(site, storage, EMPTY_RECORD, compile))),
    openShared: async (zip, present) => openSharedPack(await loadEngine(), zip, present),
    async openSite(siteZip, key): Promise<void> {
      site = await readPack(siteZip, SITE_PACK);
      slot = new BufferedSlot({ read: () => get(key), update: (change) => update(key, change) });
      // The versions have a database of their own, so that writing them does not hold up reading the mods.
      const database = createStore("rocketthink-versions", "sites");
      const versions = new BrowserVersions({
        read: async () => get(key, database),
        update: async (change) => update(key, change, database),
      });
      storage = { mods: slot, versions };
    },
    async load(): Promise<SiteMods> {
      let problem: string | undefined;
      const record = await readRecord().catch(({ message }: Error) => {
        problem = message;
        return EMPTY_RECORD;
      });
      const store = new BrowserStore(site, storage, record, compile);
      const mods = [...linkAll(store.unlinked()).values()];
      const changes = changesBetween(announced, mods);
      announced = mods;
      const installed = record.mods.map(({ id }) => id);
      const { isDenied, hasUnstored } = slot;
      return {
        changes,
        featured: site.mods[0]?.id,
        installed,
        superseded: store.superseded,
        authored: store.authored,
        outdated: store.outdated,
        problem,
        isDenied,
        hasUnstored,
      };
    },
    changeAndLoad: async (name, request) => ({
      result: await worker.change(name, request),
      loaded: await worker.load(),
    }),
    async ownScenarios(): Promise<ServedScenario[]> {
      const store = await openStore();
      return store.list().flatMap((id) => (store.isShipped(id) ? [] : scenariosOf(store.get(id).read())));
    },
    async uninstall(id): Promise<boolean> {
      try {
        await retryIfStale(async () => (await openStore()).remove([id], false));
        return true;
      } catch (error) {
        if (error instanceof NeedsForceError) return false;
        throw error;
      }
    },
  };
  return worker;
}
