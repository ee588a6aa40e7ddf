/** What the server tells a page about its mods. The link runs one way, and this file needs no Node. */
import type { CompiledMod } from "../../runtime/loader/mod.ts";

export const LINK_PATH = "/mods";

export type ModChange =
  | { readonly type: "changed"; readonly mod: CompiledMod }
  /** Saved with the same text, which matters only to a mod in quarantine. */
  | { readonly type: "touched"; readonly id: string }
  | { readonly type: "removed"; readonly id: string };

/** A zip that is lying in the mods folder. Its stamp changes when the file does. */
export interface CopiedZip {
  readonly name: string;
  readonly stamp: string;
}

export type LinkMessage =
  /** Sent first on every connection. */
  | { readonly type: "all"; readonly mods: readonly CompiledMod[] }
  | { readonly type: "zips"; readonly zips: readonly CopiedZip[] }
  | { readonly type: "changes"; readonly changes: readonly ModChange[] };
