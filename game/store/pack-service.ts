/** A page's operations on packs. `rocketthink play` serves them over HTTP; an exported site runs them in a worker. */

import { describeProblem, InputError, inFile, loadEngine, type ParamValues, readPack, writePack } from "#runtime";
import type { InstallPreview } from "./install.ts";
import type { TunedParams } from "./new-defaults.ts";
import type { Installation, KeptDefaults, ModStore } from "./store.ts";
import { retryIfStale } from "./store.ts";

export interface PackService {
  preview(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<InstallPreview>;
  /** Returns a sentence for each thing of the user's that it replaced, which says where that is kept. */
  install(name: string, bytes: Uint8Array<ArrayBuffer>, force: boolean): Promise<string[]>;
  /** @param tuned Values to be the defaults in the pack. The user's own files are not changed. */
  export(ids: readonly string[], tuned: TunedParams): Promise<Uint8Array<ArrayBuffer>>;
  /** Writes these values into the mod's source, as its defaults. */
  keep(id: string, values: ParamValues): Promise<KeptDefaults>;
}

export async function prepareZip(store: ModStore, name: string, bytes: Uint8Array): Promise<Installation> {
  const pack = await readPack(bytes, name).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(describeProblem(error), inFile(name)) : error;
  });
  return store.prepareInstall(await loadEngine(), pack);
}

export function createPackService(open: () => ModStore | Promise<ModStore>): PackService {
  return {
    preview: async (name, bytes) => (await prepareZip(await open(), name, bytes)).preview,
    install: (name, bytes, force) =>
      retryIfStale(async () => (await prepareZip(await open(), name, bytes)).commit(force)),
    export: async (ids, tuned) => writePack((await open()).pack(await loadEngine(), ids, {}, tuned)),
    keep: (id, values) =>
      retryIfStale(async () => {
        const engine = await loadEngine();
        const store = await open();
        const objection = !store.isShipped(id) && store.whyPageCannotWrite(id);
        if (objection) throw new InputError(objection);
        return store.keepDefaults(engine, id, values);
      }),
  };
}
