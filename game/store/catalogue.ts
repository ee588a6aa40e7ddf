import type { CompiledMod } from "#runtime";
import { mapsOf, type NamedMap } from "./mod-maps.ts";

/** A mod that the page has, whether it is on or off. */
export interface CatalogueEntry {
  readonly id: string;
  readonly manifest: CompiledMod["manifest"];
  readonly maps: readonly NamedMap[];
}

export function catalogueOf(mods: readonly CompiledMod[]): CatalogueEntry[] {
  return mods
    .map(({ manifest, source }) => ({ id: source.id, manifest, maps: mapsOf(source) }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}
