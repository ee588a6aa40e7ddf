/** Builds a pack from the mod sources that came with a hosted match. */

import { type CompiledMod, compileMod, type Engine, InputError, type PackedMod, rootOf, writePack } from "#runtime";
import type { Match } from "../sim/match.ts";
import { buildPack } from "./export.ts";
import { packWithDefaults, type TunedParams } from "./new-defaults.ts";

function packed({ source }: CompiledMod): PackedMod {
  const files = Object.entries(source.files).map(([path, text]) => [path, new TextEncoder().encode(text)] as const);
  return { id: source.id, isLone: rootOf(source) === "", files: new Map(files) };
}

/** Packs the running version of each mod, with the libraries that the version was linked to. */
export function packFromMatch(
  engine: Engine,
  { mods }: Match,
  ids: readonly string[],
  tuned: TunedParams = {},
): Uint8Array<ArrayBuffer> {
  const libraries = ids.flatMap((id) => mods.running(id)?.libraries ?? []);
  const withId = (list: readonly CompiledMod[], id: string): CompiledMod | undefined =>
    list.find(({ source }) => source.id === id);
  const find = (id: string): CompiledMod => {
    const mod = mods.running(id) ?? withId(mods.latest, id);
    if (!mod) throw new InputError(`The match no longer has "${id}".`);
    return mod;
  };
  const pack = buildPack(engine, ids, { find, filesOf: (id) => packed(withId(libraries, id) ?? find(id)) });
  return writePack(packWithDefaults(engine, pack, tuned, compileMod));
}
