/** These have their own module so that a page can check a file without loading the zip reader. */
import { MIB } from "../common/limits.ts";

export const MAX_PACK_BYTES = 16 * MIB;
export const MAX_UNPACKED_BYTES = 32 * MIB;
/** Folders and junk files count too, because the cost is in reading the zip's list of entries. */
export const MAX_PACK_ENTRIES = 5000;
export const MAX_PACK_MODS = 256;
/** Leaves room for the folder that a pack is installed in, under Windows' usual limit of 260. */
export const MAX_PATH_LENGTH = 160;
export const MAX_PATH_DEPTH = 8;

export const isZip = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b;
export const isSourceName = (name: string): boolean => /\.m?[jt]s$/i.test(name);
