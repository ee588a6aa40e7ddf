/** Gathers mods into a pack, and checks that a pack's mods will work for whoever receives them. */

import {
  type CompiledMod,
  decodeText,
  describeProblem,
  type Engine,
  InputError,
  inFile,
  joinPath,
  linkMod,
  type ModSource,
  type Pack,
  type PackedMod,
  type PackInfo,
  parseJsonFile,
  scenarioNameOf,
  sourceOfPacked,
  tryLoad,
  UnloadableError,
} from "#runtime";
import { parseScenarioFile } from "../lab/scenario.ts";
import { parseMap } from "../sim/map.ts";

function checkLoads(engine: Engine, mod: CompiledMod): void {
  const [fault] = tryLoad(engine, mod).faults;
  if (fault) throw new UnloadableError(`${mod.source.id} does not load: ${describeProblem(fault)}`);
}

/** Throws unless each of the mod's scenarios parses, and any map file that it names is inside the mod. */
export function checkScenarios({ id, files }: PackedMod, pathOf: (file: string) => string): void {
  for (const [path, bytes] of files) {
    if (scenarioNameOf(path) === undefined) continue;
    const file = pathOf(`${id}/${path}`);
    parseScenarioFile(file, decodeText(bytes), (map) => {
      const mapFile = joinPath(`${id}/${path}`, map.replaceAll("\\", "/")) ?? "";
      const content = mapFile.startsWith(`${id}/`) && files.get(mapFile.slice(id.length + 1));
      if (content) return parseJsonFile(pathOf(mapFile), decodeText(content), parseMap);
      const advice = `so it would be left behind. Put it in ${id}/maps/.`;
      throw new InputError(`Its map "${map}" is not in the mod, ${advice}`, inFile(file));
    });
  }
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
