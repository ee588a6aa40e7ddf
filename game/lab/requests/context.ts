/** What the lab needs from wherever it runs, in order to turn a request into a plan. */

import type { CompiledMod, Engine, FindLibrary, ModSource } from "#runtime";
import type { GameMap } from "../../sim/map.ts";
import type { Scenario } from "../scenarios/scenario.ts";

export interface FoundMod {
  readonly mod: CompiledMod;
  /** The name that means this mod alone, even if it was found as one of a pack's. */
  readonly name?: string | undefined;
  /** Where the mod came from, if that is not the user's mods. A label uses it to tell two copies apart. */
  readonly origin?: string | undefined;
}

/** Finds what a request names. An unknown name is an InputError. */
export interface Finder {
  /** The mods that a user means by this name, linked: one, unless it is a pack's. */
  mods(name: string): Promise<FoundMod[]>;
  /** The mod that a scenario means by this id, linked. */
  mod(id: string): CompiledMod;
  /** The shipped mod with this id, linked, even if a mod of the user's shadows it. */
  shipped(id: string): CompiledMod;
  /** Compiles a mod that is given as its files, and leaves it unlinked. */
  compile(source: ModSource): CompiledMod;
  readonly library: FindLibrary;
  scenario(name: string): Scenario;
  map(name: string): GameMap;
}

export interface LabContext {
  readonly engine: Engine;
  readonly finder: Finder;
}
