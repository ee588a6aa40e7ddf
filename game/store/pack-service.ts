/** A page's operations on packs. `rocketthink play` serves them over HTTP; an exported site runs them in a worker. */

import { describeProblem, InputError, inFile, loadEngine, readPack, writePack } from "#runtime";
import type { InstallPreview } from "./install.ts";
import type { Installation, ModStore } from "./store.ts";
import { retryIfStale } from "./store.ts";

export interface PackService {
  preview(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<InstallPreview>;
  /** Returns a sentence for each backup that it made. */
  install(name: string, bytes: Uint8Array<ArrayBuffer>, force: boolean): Promise<string[]>;
  export(ids: readonly string[]): Promise<Uint8Array<ArrayBuffer>>;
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
    export: async (ids) => writePack((await open()).pack(await loadEngine(), ids)),
  };
}
