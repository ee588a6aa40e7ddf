// A mod store on disk and one over an in-memory slot, and small mods to put in them.

import { join } from "node:path";
import { DiskStore } from "../../game/disk/disk-store.ts";
import { migrateRecord } from "../../game/store/browser-format.ts";
import { BrowserStore } from "../../game/store/browser-store.ts";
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

export function inBrowser(stored, ...siteMods) {
  const site = packOf("site", packed("quake3", shipped.quake3.source.files), ...siteMods);
  const slot = {
    read: async () => structuredClone(stored),
    update: async (change) => {
      stored = structuredClone(change(structuredClone(stored)));
    },
  };
  return async () => new BrowserStore(site, slot, await migrateRecord(await slot.read()));
}

/** The editor's operations, with their arguments in order. */
export function editorOver(open) {
  const { read, change } = createSourceService(open);
  return {
    read,
    write: (id, edits) => change("write", { id, edits }),
    create: (id, origin, edits) => change("create", { id, ...origin, edits }),
    rename: (from, id) => change("rename", { id, from }),
    remove: (id) => change("remove", { id }),
  };
}
