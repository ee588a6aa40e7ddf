/** One mod in a mod store, and what deleting it would take. */

import type { CompiledMod, PackedMod } from "#runtime";
import type { Eviction } from "./changes.ts";
import { isEdited, type Receipt } from "./receipts.ts";

export interface StoredMod {
  readonly id: string;
  /** The name of the mod's folder, or of its file if it is a single file. */
  readonly name: string;
  /** The total size of the mod's files, known without reading them. */
  readonly size: number;
  /** Why `read` would miss some of the mod's files, if it would. */
  readonly whyIncomplete?: string | undefined;
  /** Whether the mod was stored over a mod of the exported site's, as keeping tuned params does. */
  readonly isCopyOfSite?: boolean;
  read(): PackedMod;
  compile(): CompiledMod;
  /** Returns undefined unless a pack installed the mod. */
  receipt(): Receipt | undefined;
  /** Whether the mod's folder also holds other files that the user may want, such as `.git`. */
  hasExtras(): boolean;
}

export function planEviction(name: string, stored: StoredMod | undefined, isShipped = false): Eviction {
  const receipt = stored?.receipt();
  const edited = stored && receipt && isEdited(stored.read(), receipt) ? `you have edited ${name}` : undefined;
  const objection = receipt ? edited : `${name} is ${isShipped ? "shipped with the game" : "your own"}`;
  const work = objection !== undefined && !isShipped ? stored?.id : undefined;
  const isDisplaced = (objection !== undefined && work === undefined) || stored?.hasExtras() === true;
  return { name, objection, work, isDisplaced };
}
