/** The types of `rocketthink/lab`. Programs depend on them, so add to them and never change one. */

import type { ComparisonResult, LeagueResult, RunResult, Values } from "../lab/results.ts";

/** A mod that is not on disk. It is one file named `<id>.ts`, or a folder's files by their paths inside it. */
export interface ModFiles {
  readonly id: string;
  readonly files: Readonly<Record<string, string>>;
}

/** An id, the path of a mod or of a pack's zip, or the mod's files. */
export type Mod = string | ModFiles;

/** A mod with the values to fly it with. Text may name a preset, as in `"quake3:sharp"`. */
export type Entrant = string | { readonly mod: Mod; readonly preset?: string; readonly params?: Values };

/** A built-in scenario's name, a mod's own as `"MOD/NAME"`, a file's path, or what such a file would hold. */
export type Scenario = string | Readonly<Record<string, unknown>>;

export interface Param {
  readonly default: number | boolean | string;
  readonly min?: number | undefined;
  readonly max?: number | undefined;
  readonly step?: number | undefined;
  readonly choices?: readonly (string | number)[] | undefined;
}

export interface RunOptions {
  readonly ruleset?: "classic" | "advanced" | "standoff";
  readonly seed?: number;
}

export interface CompareOptions extends RunOptions {
  /** Default: the standard ones. */
  readonly scenarios?: readonly Scenario[];
  /** For each scenario. Default: 40. */
  readonly trials?: number;
}

export interface FightOptions extends RunOptions {
  /** Built-in maps, a mod's as `"MOD/NAME"`, or files. Default: the ruleset's built-in ones. */
  readonly maps?: readonly string[];
  /** Drives every fighter, so that only their rockets differ. */
  readonly pilot?: Entrant;
  /** With `decide`, the most that may be played. */
  readonly rounds?: number;
  /** Plays two entrants only until it is known how the first compares, on fresh seeds unless `seed` is given. */
  readonly decide?: boolean;
  /** For `decide`: the difference in rating within which the two are the same. Default: 30. */
  readonly margin?: number;
}

/** Each result is what the command of that name prints with `--json`. Bad input rejects, and a mod's fault does not. */
export interface Lab {
  run(entrant: Entrant, scenario: Scenario, options?: RunOptions): Promise<RunResult>;
  compare(entrants: readonly Entrant[], options?: CompareOptions): Promise<ComparisonResult>;
  fight(entrants: readonly Entrant[], options?: FightOptions): Promise<LeagueResult>;
  /** The params that a mod declares, by name. */
  params(mod: Mod): Promise<Readonly<Record<string, Param>>>;
}

export interface LabOptions {
  /** The folder of your mods. Default: `./mods`. The shipped mods are always there too. */
  readonly mods?: string;
}
