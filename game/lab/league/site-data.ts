/**
 * The files and addresses of a league's site. Every path is from the site's root. A site's pages come with its data,
 * so only the addresses have to outlive a release.
 */

import type { ModSource } from "#runtime";
import type { GameMap } from "../../sim/map.ts";
import type { RulesetName } from "../../sim/rules.ts";
import type { LeagueStanding } from "../results.ts";
import type { DuelOutcome } from "./pairing.ts";

/** The game. `index.html` is the league's own page, which loads none of the game. */
export const GAME_PAGE = "play.html";
/** The name of a `<meta>` in the game's page, whose content is the league's name. */
export const LEAGUE_META = "rocketthink-league";

export const LEAGUE_FILE = "league/league.json";
/** The entry as a pack, with its libraries. */
export const entryPackFile = (id: string): string => `league/entries/${id}.zip`;
export const entryRecordFile = (id: string): string => `league/records/${id}.json`;

export const urlOfFile = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

export const entryAddress = (id: string): string => `./#${new URLSearchParams({ entry: id })}`;
export const forkAddress = (id: string): string => `${GAME_PAGE}?${new URLSearchParams({ fork: id })}`;
/** These open the game at Try mine and at Enter. */
export const TRY_ADDRESS = `${GAME_PAGE}?league=try`;
export const ENTER_ADDRESS = `${GAME_PAGE}?league=enter`;

/** @param duel Its index among the pair's. The address counts from 1. */
export function duelAddress(entry: string, against: string, duel: number): string {
  return `${GAME_PAGE}?${new URLSearchParams({ entry, against, duel: String(duel + 1) })}`;
}

/** The label is the entry's id. */
export interface SiteEntry extends LeagueStanding {
  readonly name: string;
  readonly author: string;
  readonly description: string;
}

export interface SiteLeague {
  readonly name: string;
  /** What the organiser asks of whoever wants to enter. Plain text. */
  readonly instructions: string;
  readonly ruleset: RulesetName;
  readonly rounds: number;
  readonly maps: readonly { readonly name: string; readonly map: GameMap }[];
  /** See `LeagueRules`. */
  readonly pilot: ModSource | null;
  /** Best first. */
  readonly entries: readonly SiteEntry[];
  readonly refused: readonly { readonly entry: string; readonly reason: string }[];
}

/** One of an entry's pairs. A pair that has not been played is left out. */
export interface SitePair {
  readonly against: string;
  /** Whether this entry is the first of the pair, as `duelsOfPair` takes it. */
  readonly isFirst: boolean;
  readonly seed: number;
  readonly duels: readonly DuelOutcome[];
}

export interface EntryRecord {
  readonly pairs: readonly SitePair[];
}
