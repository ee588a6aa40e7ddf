/** The lab's finder in the page, which knows the mods that the game is flying. */

import { type CompiledMod, compileMod, InputError, type ModChange, type ModSource } from "#runtime";
import type { Finder, FoundMod } from "../../lab/requests/context.ts";
import { builtInScenarios, type Scenario } from "../../lab/scenarios/scenario.ts";
import type { GameMap } from "../../sim/map.ts";
import { BUILT_IN_MAPS, mapsOf } from "../../store/mod-maps.ts";
import { REPLACED } from "./measuring-messages.ts";

const MAX_COMPILED = 64;

export class PageFinder implements Finder {
  private readonly flying = new Map<string, CompiledMod>();
  private readonly compiled = new Map<string, CompiledMod>();

  change(changes: readonly ModChange[]): void {
    for (const change of changes) {
      if (change.type === "removed") this.flying.delete(change.id);
      if (change.type !== "changed") continue;
      const { id } = change.mod.source;
      this.flying.set(id + REPLACED, this.flying.get(id) ?? change.mod);
      this.flying.set(id, change.mod);
    }
  }

  readonly mod = (id: string): CompiledMod => {
    const mod = this.flying.get(id);
    if (!mod) throw new InputError(`There is no mod "${id}", or it is turned off on the mods screen.`);
    return mod;
  };

  /** The page has only the mod that replaces a shipped one. */
  readonly shipped = this.mod;

  readonly mods = async (name: string): Promise<FoundMod[]> => [{ mod: this.mod(name), name }];

  /** Each save asks for the same older versions again. */
  readonly compile = (source: ModSource): CompiledMod => {
    const key = JSON.stringify(source);
    const mod = this.compiled.get(key) ?? compileMod(source);
    if (this.compiled.size >= MAX_COMPILED) this.compiled.clear();
    this.compiled.set(key, mod);
    return mod;
  };

  readonly library = (id: string): CompiledMod | undefined => {
    const linked = this.flying.get(id);
    return linked && this.compile(linked.source);
  };

  scenario(name: string): Scenario {
    const found = builtInScenarios().find((named) => named.name === name);
    if (!found) throw new InputError(`There is no scenario "${name}".`);
    return found.scenario;
  }

  map(name: string): GameMap {
    const owner = this.flying.get(name.split("/")[0] ?? "");
    const found = [...BUILT_IN_MAPS, ...(owner ? mapsOf(owner.source) : [])].find((named) => named.name === name);
    if (!found || "error" in found) throw new InputError(found?.error ?? `There is no map "${name}".`);
    return found.map;
  }
}
