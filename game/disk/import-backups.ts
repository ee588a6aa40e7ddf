/**
 * Makes versions of what earlier releases kept in `.rocketthink/backups/N/`. That folder is left as it is, since it may
 * be under version control, or hold what a version cannot, such as a `.git`.
 */

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { InputError, isJunk, listFiles, listMods, MANIFEST_FILE, MAX_UNPACKED_BYTES, SCRIPT_ENDING } from "#runtime";
import { type RecordedStore, record } from "../store/recording.ts";
import type { ModState } from "../store/version-plans.ts";
import { namesIn, sha256, VERSIONS_FOLDER } from "./disk-versions.ts";
import { readListed, withFile, writeTree } from "./files.ts";
import { SUPPORT_FOLDER } from "./transaction.ts";

export const BACKUPS_FOLDER = join(SUPPORT_FOLDER, "backups");
/** Has an empty file for each backup that has been imported. */
const IMPORTED_FOLDER = join(VERSIONS_FOLDER, "imported");

/** A backup is a whole mod, or only some files of one. Those are put among the mod's present files, if it has any. */
function stateOf(store: RecordedStore, folder: string, name: string): ModState | undefined {
  const location = join(folder, name);
  const stats = withFile(location, () => lstatSync(location));
  const isLone = !stats.isDirectory();
  const lone = [...listMods(folder, [], name.normalize("NFC")).values()].find((mod) => mod.location === location);
  const id = lone?.id ?? name.normalize("NFC");
  const listed = isLone ? (lone?.isLone ? lone.files : []) : listFiles(location).files;
  if (listed.length === 0 || listed.reduce((sum, file) => sum + file.stats.size, 0) > MAX_UNPACKED_BYTES)
    return undefined;
  const files = readListed(listed);
  const isWhole = isLone || (files.has(MANIFEST_FILE) && [...files.keys()].some((path) => SCRIPT_ENDING.test(path)));
  const present = !isWhole && store.isOwn(id) && store.get(id).size <= MAX_UNPACKED_BYTES ? store.get(id) : undefined;
  const now = present?.read();
  const rest = now && !now.isLone ? now.files : [];
  const mod = { id, isLone, files: new Map([...rest, ...files]) };
  return { kind: "backup", mod, receipt: present?.receipt(), savedAt: Math.max(0, Math.round(stats.mtimeMs)) };
}

/** A backup that cannot be imported now is tried again the next time. */
export async function importBackups(store: RecordedStore, folder: string): Promise<void> {
  const backups = join(folder, BACKUPS_FOLDER);
  const copies = namesIn(backups).sort((a, b) => Number(a) - Number(b));
  const imported = new Set(copies.length > 0 ? namesIn(join(folder, IMPORTED_FOLDER)) : []);
  for (const copy of copies)
    for (const name of namesIn(join(backups, copy))) {
      const mark = sha256(`${copy}/${name}`);
      if (isJunk(name) || imported.has(mark)) continue;
      try {
        const state = stateOf(store, join(backups, copy), name);
        if (!state) continue;
        if ((await record(store, [state])).problem !== undefined) return;
        writeTree(join(folder, IMPORTED_FOLDER), [[mark, ""]]);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }
}
