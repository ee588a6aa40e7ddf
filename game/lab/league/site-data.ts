/**
 * The files and addresses of a league's site. Every path is from the site's root. A site's pages come with its data,
 * so only the addresses have to outlive a release.
 */

import type { ModSource } from "#runtime";
import type { Venue } from "../fights/league.ts";
import type { LeagueStanding } from "../results.ts";
import type { DuelOutcome } from "./pairing.ts";

/** The game. `index.html` has the standings, and loads none of the game. */
export const GAME_PAGE = "play.html";
export const LEAGUE_FILE = "standings.json";
/** The name of a `<meta>` in an entry's page, whose content is the name of the entry's pack, beside the page. */
export const ENTRY_META = "rocketthink-entry";

/** An entry has a page, a pack and a record of its duels. */
export const entryFile = (stem: string, ending: "html" | "zip" | "json"): string => `entries/${stem}.${ending}`;

/**
 * What the game's page is asked to do. It is written in the fragment, which a host keeps if it redirects `play.html` to
 * `play`. The ids are those of entries, and a duel counts from 1.
 */
export type Errand =
  | { readonly watch: string; readonly against: string; readonly duel?: string }
  | { readonly fork: string }
  | { readonly league: "try" | "enter" };

export const fragmentOf = (errand: Errand): string => `#${new URLSearchParams(errand)}`;
export const addressOf = (errand: Errand): string => GAME_PAGE + fragmentOf(errand);

export function errandIn(fragment: string): Errand | undefined {
  const { watch, against, duel = "1", fork, league } = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
  if (watch !== undefined) return { watch, against: against ?? "", duel };
  if (fork !== undefined) return { fork };
  return league === "try" || league === "enter" ? { league } : undefined;
}

/** The label is the entry's id. */
export interface SiteEntry extends Pick<LeagueStanding, "label" | "winRate" | "interval"> {
  /** The name of the entry's files, without their endings. */
  readonly stem: string;
}

export interface SiteLeague extends Venue {
  readonly name: string;
  /** What the organiser asks of whoever wants to enter. Plain text. */
  readonly instructions: string;
  readonly rounds: number;
  /** See `LeagueRules`. */
  readonly pilot: ModSource | null;
  /** Best first. */
  readonly entries: readonly SiteEntry[];
}

/** One of an entry's pairs. A pair that has not been played is left out. */
export interface SitePair {
  readonly against: string;
  /** Whether this entry is the first of the pair, as `duelsOfPair` takes it. */
  readonly isFirst: boolean;
  readonly seed: number;
  readonly duels: readonly DuelOutcome[];
}

/** The points, in each duel, of the entry whose pair this is. */
export const pointsIn = ({ isFirst, duels }: SitePair): number[] =>
  duels.map(({ points }, duel) => (isFirst === (duel % 2 === 0) ? points : 1 - points));
