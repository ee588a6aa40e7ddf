import type { CompiledMod } from "#runtime";
import { mapsOf, type NamedMap } from "./mod-maps.ts";

/** A mod that the page has, whether it is on or off. */
export interface CatalogueEntry {
  readonly id: string;
  /** The hash of the latest version, whether or not it loaded. */
  readonly hash: string;
  readonly manifest: CompiledMod["manifest"];
  /** The path of the main file, from the mods folder. Empty if the mod does not compile. */
  readonly main: string;
  readonly maps: readonly NamedMap[];
}

export function catalogueOf(
  mods: readonly Pick<CompiledMod, "hash" | "manifest" | "main" | "source">[],
): CatalogueEntry[] {
  return mods
    .map(({ hash, manifest, main, source }) => ({ id: source.id, hash, manifest, main, maps: mapsOf(source) }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}
