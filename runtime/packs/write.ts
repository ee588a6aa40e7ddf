import { strToU8, zipSync } from "fflate";
import { InputError } from "../common/errors.ts";
import { API_VERSION, inMiB } from "../common/limits.ts";
import { digest, MODS_FOLDER, PACK_FORMAT, PACK_MANIFEST, type Pack, pathInMods } from "./format.ts";
import { MAX_PACK_BYTES, MAX_PACK_ENTRIES, MAX_PACK_MODS, MAX_UNPACKED_BYTES } from "./limits.ts";
import { checkPaths } from "./paths.ts";

/**
 * The same pack gives the same bytes on any computer: entries are sorted, their dates are fixed, and
 * fflate's deflate, unlike the system's, does not vary.
 */
export function writePack({ name, version, author, description, mods }: Pack): Uint8Array<ArrayBuffer> {
  const entries = mods
    .flatMap((mod) => [...mod.files].map(([path, bytes]) => [MODS_FOLDER + pathInMods(mod, path), bytes] as const))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  checkPaths(entries.map(([path]) => path));
  const files = Object.fromEntries(entries.map(([path, bytes]) => [path, digest(bytes)]));
  const manifest = {
    format: PACK_FORMAT,
    api: API_VERSION,
    name,
    version,
    author,
    description,
    mods: mods.map(({ id }) => id),
    files,
  };
  const all = [[PACK_MANIFEST, strToU8(`${JSON.stringify(manifest, null, 2)}\n`)] as const, ...entries];
  if (
    all.length > MAX_PACK_ENTRIES ||
    mods.length > MAX_PACK_MODS ||
    all.reduce((sum, [, bytes]) => sum + bytes.length, 0) > MAX_UNPACKED_BYTES
  ) {
    throw new InputError(
      `A pack may hold ${MAX_PACK_MODS} mods, ${MAX_PACK_ENTRIES} files and ${inMiB(MAX_UNPACKED_BYTES)}, and this is more.`,
    );
  }
  // Zip timestamps are in local time, so a date built from local time gives the same bytes in every time zone.
  const zip = zipSync(Object.fromEntries(all), { level: 9, mtime: new Date(2000, 0, 1, 12) });
  if (zip.length > MAX_PACK_BYTES)
    throw new InputError(`The pack would be over the limit of ${inMiB(MAX_PACK_BYTES)}.`);
  return zip as Uint8Array<ArrayBuffer>;
}
