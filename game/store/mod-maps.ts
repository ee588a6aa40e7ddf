/** The maps in a mod's `maps/` folder. They travel with its source, so a page has them wherever the mod came from. */

import { describeProblem, InputError, type ModSource, parseJsonFile } from "#runtime";
import { type GameMap, MAPS, parseMap } from "../sim/map.ts";

/** A map, or why it cannot be played. */
export type NamedMap = { readonly name: string } & ({ readonly map: GameMap } | { readonly error: string });

export const BUILT_IN_MAPS: NamedMap[] = Object.entries(MAPS).map(([name, map]) => ({ name, map }));

export function mapsOf({ id, files }: ModSource): NamedMap[] {
  return Object.entries(files).flatMap(([path, text]): NamedMap | [] => {
    const stem = /^maps\/(.*)\.json$/.exec(path)?.[1];
    if (stem === undefined) return [];
    const name = `${id}/${stem}`;
    try {
      const map = parseJsonFile(`${id}/${path}`, text, parseMap);
      return map.spawns.length > 1
        ? { name, map }
        : { name, error: `${name} needs two spawn points or more to be played.` };
    } catch (error) {
      if (error instanceof InputError) return { name, error: describeProblem(error) };
      throw error;
    }
  });
}
