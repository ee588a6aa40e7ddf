/** Gathers mods into a pack, and checks that a pack's mods will work for whoever receives them. */

import {
  type CompiledMod,
  describeProblem,
  type Engine,
  InputError,
  linkMod,
  type ModSource,
  type Pack,
  type PackedMod,
  type PackInfo,
  sourceOfPacked,
  tryLoad,
  UnloadableError,
} from "#runtime";

function checkLoads(engine: Engine, mod: CompiledMod): void {
  const [fault] = tryLoad(engine, mod).faults;
  if (fault) throw new UnloadableError(`${mod.source.id} does not load: ${describeProblem(fault)}`);
}

export interface PackSource {
  /** Returns the mod, linked to its libraries. */
  find(id: string): CompiledMod;
  filesOf(id: string): PackedMod;
}

/** Packs the mods with every library that they need. Fields that `info` leaves out are taken from the first mod. */
export function buildPack(
  engine: Engine,
  ids: readonly string[],
  from: PackSource,
  info: Partial<PackInfo> = {},
): Pack {
  const chosen = ids.map((id) => from.find(id));
  for (const mod of chosen) checkLoads(engine, mod);
  const [first] = chosen;
  if (!first) throw new InputError("Choose at least one mod.");
  const libraries = chosen.flatMap((mod) => mod.libraries ?? []).map(({ source }) => source.id);
  const { version = "", author = "", description = "" } = { ...first.manifest, ...info };
  const mods = [...new Set([...ids, ...libraries.sort()])].map((id) => from.filesOf(id));
  return { name: info.name ?? first.source.id, version, author, description, mods };
}

/**
 * Compiles a pack's mods, and throws unless each loads alongside the `present` mods. The `present` mods and the
 * returned mods are both unlinked.
 */
export function checkPack(
  engine: Engine,
  pack: Pack,
  present: ReadonlyMap<string, CompiledMod>,
  compile: (source: ModSource) => CompiledMod,
): Map<string, CompiledMod> {
  const compiled = new Map<string, CompiledMod>();
  for (const packed of pack.mods) {
    const mod = compile(sourceOfPacked(packed));
    if (mod.problem) throw new InputError(`${packed.id} cannot be installed: ${describeProblem(mod.problem)}`);
    compiled.set(packed.id, mod);
  }
  for (const mod of compiled.values())
    checkLoads(
      engine,
      linkMod(mod, (id) => compiled.get(id) ?? present.get(id)),
    );
  return compiled;
}
