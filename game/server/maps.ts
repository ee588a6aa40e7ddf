/** Finds the maps that a match is to be played on. */

import { InputError, inFile, parseJsonFile, spellingOf, suggest } from "#runtime";
import type { Venue } from "../lab/league.ts";
import { type GameMap, MAPS, parseMap } from "../sim/map.ts";
import type { RulesetName } from "../sim/rules.ts";
import { BUILT_IN_MAPS, mapsOf } from "../store/mod-maps.ts";
import type { DiskStore } from "./disk-store.ts";
import { readText } from "./files.ts";

export const MAX_MAPS = 64;

export function readMapFile(file: string): GameMap {
  return parseJsonFile(file, readText(file), parseMap);
}

/** @param name A built-in map, a mod's as `mod/name`, or the path of a JSON file. */
export function findMap(store: DiskStore, name: string): GameMap {
  if (/\.json$/i.test(name)) {
    const map = readMapFile(name);
    if (map.spawns.length > 1) return map;
    throw new InputError("A map needs two spawn points or more to be played.", inFile(name));
  }
  const fromMods = Object.hasOwn(MAPS, name) ? [] : [...store.unlinked().values()];
  const maps = [...BUILT_IN_MAPS, ...fromMods.flatMap(({ source }) => mapsOf(source))];
  const names = maps.map((map) => map.name);
  const found = maps[names.indexOf(spellingOf(name, names))];
  if (found && "map" in found) return found.map;
  throw new InputError(found?.error ?? `--map cannot be "${name}". ${suggest(name, names)}`);
}

export function findVenue(store: DiskStore, maps: readonly string[] = [], ruleset: RulesetName = "classic"): Venue {
  if (maps.length > MAX_MAPS) throw new InputError(`That is ${maps.length} maps, and the limit is ${MAX_MAPS}.`);
  const names = maps.length > 0 ? maps : Object.keys(MAPS);
  return { ruleset, maps: names.map((name) => ({ name, map: findMap(store, name) })) };
}
