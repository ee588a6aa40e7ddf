/** Opens a league's folder: its settings, its entries and its results. */

import { existsSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import { type Engine, FieldError, InputError, inFile, parseFields, parseJsonFile, spellingOf, suggest } from "#runtime";
import type { Venue } from "../lab/fights/league.ts";
import { keyOfRules } from "../lab/league/keys.ts";
import type { LeagueRules } from "../lab/league/pairing.ts";
import { type Pair, pairsOf } from "../lab/league/schedule.ts";
import { type LeagueSettings, settingsSchema } from "../lab/league/settings.ts";
import { findVenue } from "../lab/requests/fight.ts";
import { DEFAULT_PILOT, needsPilots } from "../sim/game-modes.ts";
import { type GameMap, MAPS } from "../sim/map.ts";
import type { DiskStore } from "./disk-store.ts";
import { readText } from "./files.ts";
import { ENTRIES_FOLDER, type Refusal, readEntries, type StoredEntry } from "./league-entries.ts";
import { LeagueResults, RESULTS_FOLDER } from "./league-results.ts";
import { findMap } from "./maps.ts";

export const SETTINGS_FILE = "league.json";
/** The standings are made with every record in memory. */
export const MAX_LEAGUE_DUELS = 500_000;

export interface LeagueFolder {
  readonly folder: string;
  readonly name: string;
  readonly instructions: string;
  readonly rules: LeagueRules;
  /** In the order of their ids. */
  readonly entries: readonly StoredEntry[];
  readonly refused: readonly Refusal[];
  readonly pairs: readonly Pair[];
  readonly results: LeagueResults;
}

/** A map's name is published, so it is as the settings give it, and this turns it into what `--map` takes. */
export const mapArgumentOf = (folder: string, name: string): string =>
  /\.json$/i.test(name) ? join(folder, name) : name;

function venueOf(folder: string, { maps, ruleset }: LeagueSettings, shipped: DiskStore): Venue {
  const builtIn = Object.keys(MAPS);
  const names = maps?.map((name) => spellingOf(name.replaceAll("\\", "/"), builtIn));
  if (names?.length === 0) throw new FieldError(["maps"], "is empty. Leave it out for the built-in maps.");
  const map = (name: string): GameMap => {
    const path = ["maps", names?.indexOf(name) ?? 0];
    if (isAbsolute(name)) throw new FieldError(path, "has to be a path from the league's folder.");
    if (!/\.json$/i.test(name) && !builtIn.includes(name))
      throw new FieldError(path, `is not a built-in map or a .json file. ${suggest(name, builtIn)}`);
    return findMap(shipped, mapArgumentOf(folder, name));
  };
  return findVenue({ map }, names, ruleset);
}

/** @param shipped A store of the shipped mods alone, since nothing outside the folder may change a result. */
export async function openLeague(engine: Engine, folder: string, shipped: DiskStore): Promise<LeagueFolder> {
  const file = join(folder, SETTINGS_FILE);
  if (!existsSync(file))
    throw new InputError(
      `There is no ${file}. Name a league's folder, or start one with: rocketthink league --init FOLDER`,
    );
  const { settings, venue } = parseJsonFile(file, readText(file), (json) => {
    const settings = parseFields(settingsSchema, json);
    return { settings, venue: venueOf(folder, settings, shipped) };
  });
  const { ruleset, rounds, instructions } = settings;
  const pilot = needsPilots(ruleset) ? shipped.findShipped(DEFAULT_PILOT) : undefined;
  const rules = { ...venue, maps: venue.maps.slice(0, rounds), rounds, pilot };
  const results = new LeagueResults(join(folder, RESULTS_FOLDER));
  const established = results.entriesUnder(keyOfRules(rules));
  const { entries, refused } = await readEntries(join(folder, ENTRIES_FOLDER), { engine, ruleset, established });
  const pairs = pairsOf(entries, rules);
  const duels = 2 * rounds * pairs.length;
  if (duels > MAX_LEAGUE_DUELS)
    throw new InputError(`That is ${duels} duels, and the limit is ${MAX_LEAGUE_DUELS}. Lower "rounds".`, inFile(file));
  const name = settings.name?.trim() || basename(resolve(folder));
  return { folder, name, instructions, rules, entries, refused, pairs, results };
}
