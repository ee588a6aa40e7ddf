import { compileWithTimeout } from "#runtime";
import type { Finder } from "../lab/requests/context.ts";
import type { DiskStore } from "./disk-store.ts";
import { findMap } from "./maps.ts";
import { openMods } from "./outside-mods.ts";
import { findScenario } from "./scenarios.ts";

/** The lab's finder under Node, where a name may also be a path. */
export function diskFinder(store: DiskStore): Finder {
  return {
    mods: async (name) =>
      (await openMods(store, name)).map(({ name, id, store, origin }) => ({ mod: store.find(id), name, origin })),
    mod: store.find,
    shipped: store.findShipped,
    compile: compileWithTimeout,
    library: store.compile,
    scenario: (name) => findScenario(name, store),
    map: (name) => findMap(store, name),
  };
}
