/** Making and vetting packs, the same for the command line and for a page with no server. */

import { describeProblem, InputError, UnloadableError } from "../../runtime/common/errors.ts";
import { linkMod } from "../../runtime/loader/link.ts";
import type { CompiledMod, ModSource } from "../../runtime/loader/mod.ts";
import { type Pack, type PackedMod, type PackInfo, sourceOfPacked } from "../../runtime/packs/format.ts";
import type { Engine } from "../../runtime/quickjs/instance-pool.ts";
import { tryLoad } from "../../runtime/scheduler/try-load.ts";

function checkLoads(engine: Engine, mod: CompiledMod): void {
  const [fault] = tryLoad(engine, mod).faults;
  if (fault) throw new UnloadableError(`${mod.source.id} does not load: ${describeProblem(fault)}`);
}

export interface PackSource {
  /** Gives it linked. */
  find(id: string): CompiledMod;
  filesOf(id: string): PackedMod;
}

/** The mods with every library that they need. Whatever `info` leaves out is taken from the first mod. */
export function gatherPack(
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

/** Compiles a pack's mods, and throws unless each loads beside those that are there already. Neither set is linked. */
export function vetPack(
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
