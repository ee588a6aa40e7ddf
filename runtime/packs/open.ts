/** Turns a pack into mods that a runtime can load. */

import { compileMod } from "../loader/compile.ts";
import { linkAll } from "../loader/link.ts";
import type { CompiledMod } from "../loader/mod.ts";
import { type PackInfo, sourceOfPacked } from "./format.ts";
import { readPack } from "./read.ts";

export interface OpenedPack extends PackInfo {
  /** Compiled, and linked to the pack's own libraries. */
  readonly mods: readonly CompiledMod[];
}

export async function compilePack(bytes: Uint8Array, fileName: string): Promise<OpenedPack> {
  const { name, version, author, description, mods } = await readPack(bytes, fileName);
  const compiled = new Map(mods.map((mod) => [mod.id, compileMod(sourceOfPacked(mod))]));
  return { name, version, author, description, mods: [...linkAll(compiled).values()] };
}
