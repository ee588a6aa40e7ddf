/** The changes that a mod store commits. They are planned once, and carried out on disk or in the browser. */

import type { PackedMod } from "#runtime";
import type { Receipt } from "./receipts.ts";

/** A file or folder of the user's that a change would delete. */
export interface Eviction {
  readonly name: string;
  /** Why the deletion has to be forced, or undefined if it is safe. */
  readonly objection: string | undefined;
  /** The id of the mod, if it is the user's work and so has to be kept as a version. */
  readonly work?: string | undefined;
  /** Whether it holds something that no version does, and so is to be moved aside and not deleted. */
  readonly isDisplaced: boolean;
}

/** Deletes the evictions and the id's receipt, and then adds the mod, if there is one. */
export interface ModReplacement {
  readonly kind: "replace";
  readonly id: string;
  readonly evictions: readonly Eviction[];
  readonly added?: { readonly mod: PackedMod; readonly receipt: Receipt | undefined };
  /** Set if the added mod is one of its own versions. */
  readonly isRestored?: boolean;
}

/** One of a mod's files, as it was at some time. */
export type FileVersion = readonly [path: string, bytes: Uint8Array];

/** Changes some files of one of the user's mods, creating the mod if need be. Its other files are left alone. */
export interface ModEdit {
  readonly kind: "edit";
  readonly id: string;
  /** The files to write. If this has another id, the mod is renamed. */
  readonly written: PackedMod;
  /** The mod's receipt from now on, or null for none. If this is left out, the mod keeps what it has. */
  readonly receipt?: Receipt | null | undefined;
  readonly removed: readonly string[];
  /** Stored files that the user gives up. They are displaced unless a version holds them. */
  readonly lost?: readonly FileVersion[];
  /** Unsaved texts that the user gives up, which are kept in the same way. */
  readonly discarded?: readonly FileVersion[];
  /** A new mod as it was before the edits that it is made with. This becomes the version before its first. */
  readonly unedited?: PackedMod | undefined;
  /** Set if the files are one of the mod's versions. They may then go into a folder that is no longer a mod. */
  readonly isRestored?: boolean;
}

export type StoreChange = ModReplacement | ModEdit;
