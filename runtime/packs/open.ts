/** Turns a pack into mods that a runtime can load. */

import { asksForCompiler, compileFiles } from "../loader/compile-files.ts";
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
  const compiled = new Map<string, CompiledMod>();
  for (const source of mods.map(sourceOfPacked)) {
    const compiler = asksForCompiler(source) ? await import("../compiler/index.ts") : undefined;
    compiled.set(source.id, compileFiles(source, compiler?.compileFunctions));
  }
  return { name, version, author, description, mods: [...linkAll(compiled).values()] };
}
