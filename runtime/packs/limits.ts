/** Apart from the format, so that a page can check a file's size without loading the code that reads it. */
import { MIB } from "../common/limits.ts";

export const MAX_PACK_BYTES = 16 * MIB;
export const MAX_UNPACKED_BYTES = 32 * MIB;
/** Folders and litter count too, since it is reading the list that takes the time. */
export const MAX_PACK_ENTRIES = 5000;
export const MAX_PACK_MODS = 256;
/** Leaves room for the folder that a pack is installed in, under Windows' usual limit of 260. */
export const MAX_PATH_LENGTH = 160;
export const MAX_PATH_DEPTH = 8;
