// A mod store on disk and one over an in-memory slot, and small mods to put in them.

import { join } from "node:path";
import { DiskStore } from "../../game/disk/disk-store.ts";
import { migrateRecord } from "../../game/store/browser-format.ts";
import { BrowserStore } from "../../game/store/browser-store.ts";
import { BrowserVersions } from "../../game/store/browser-versions.ts";
import { BufferedSlot } from "../../game/store/buffered-slot.ts";
import { createSourceService } from "../../game/store/source-service.ts";
import { guidance, shipped } from "./fly.ts";
import { tempFolder } from "./folders.ts";

export const packed = (id, files) => ({
  id,
  isLone: false,
  files: new Map(Object.entries(files).map(([path, text]) => [path, new TextEncoder().encode(text)])),
});
export const modOf = (id, main = guidance(""), manifest = {}) =>
  packed(id, { "mod.json": JSON.stringify({ api: 1, version: "1.0.0", ...manifest }), "main.ts": main });
export const packOf = (name, ...mods) => ({ name, version: "", author: "", description: "", mods });
export const library = (version) => modOf("aiming", "export const gain = 1;", { version });
export const hunter = modOf("hunter", guidance("", 'import "aiming";'), { dependencies: { aiming: "^1.0.0" } });

export function onDisk() {
  const mods = join(tempFolder(), "mods");
  return async () => new DiskStore({ mods }, true);
}

/** One value in a browser's storage, which can be filled, and which several tabs can share. */
export function createSlot(value) {
  const slot = {
    value,
    isFull: false,
    read: async () => structuredClone(slot.value),
    async update(change) {
      const next = change(structuredClone(slot.value));
      if (slot.isFull) throw new DOMException("", "QuotaExceededError");
      slot.value = structuredClone(next);
    },
  };
  return slot;
}

/** Returns a function that opens the store of one tab of a site. */
export function openTab({ mods, versions = createSlot() }, site = packOf("site")) {
  const storage = { mods: new BufferedSlot(mods), versions: new BrowserVersions(versions) };
  return async () => new BrowserStore(site, storage, await migrateRecord(await storage.mods.read()));
}

export function inBrowser(stored, ...siteMods) {
  const site = packOf("site", packed("quake3", shipped.quake3.source.files), ...siteMods);
  return openTab({ mods: createSlot(stored) }, site);
}

/** The editor's operations, with their arguments in order. */
export function editorOver(open) {
  const { change, ...queries } = createSourceService(open);
  return {
    ...queries,
    write: (id, edits) => change("write", { id, edits }),
    create: (id, origin, edits) => change("create", { id, ...origin, edits }),
    rename: (from, id) => change("rename", { id, from }),
    remove: (id) => change("remove", { id }),
    restore: (id, number, path) => change("restore", { id, number, path }),
    name: (id, number, name) => change("name", { id, number, name }),
    forget: (id) => change("forget", { id }),
  };
}
