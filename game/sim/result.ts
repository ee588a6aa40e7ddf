/** Who won a match, and why. `fight`, the end of a played match and a replay all decide it here. */

import type { Fault } from "#runtime";
import type { Match } from "./match.ts";
import { toTicks } from "./rules.ts";
import { type ModRecord, teamScores } from "./scoring.ts";
import { type MatchSetup, modsUsedBy } from "./setup.ts";

/** The random stream of every duel. It is also how a stored replay is known to be of a duel. */
export const DUEL_STREAM = "duel";

export const isDuel = ({ randomStream }: Pick<MatchSetup, "randomStream">): boolean => randomStream === DUEL_STREAM;

/**
 * `score` and `time` are the two limits, and only a duel ends by a `fault`. An `unfinished` match had not reached a
 * limit, and an `unlimited` one, such as practice or a scenario's run, has none.
 */
export const ENDINGS = ["score", "time", "fault", "unfinished", "unlimited"] as const;

export type ResultFault = Pick<Fault, "mod" | "file" | "line" | "message" | "time">;

export interface Decision {
  readonly ending: (typeof ENDINGS)[number];
  /** The winning team, which without teams is the player's name. Null in a draw, and if nothing was decided. */
  readonly winner: string | null;
  readonly isDraw: boolean;
}

export interface MatchResult extends Decision {
  /** Highest first. */
  readonly scores: readonly (readonly [team: string, frags: number])[];
  /** The first fault of each mod that took part, earliest first. If a fault ended the match, it is the first here. */
  readonly faults: readonly ResultFault[];
  readonly mods: readonly ModRecord[];
}

/** The team with the greatest figure wins, unless another equals it. */
function decideBy(ending: Decision["ending"], figures: MatchResult["scores"]): Decision {
  const [first, second] = figures.toSorted(([, a], [, b]) => (a === b ? 0 : b - a));
  const winner = first && first[1] !== second?.[1] ? first[0] : null;
  return { ending, winner, isDraw: winner === null };
}

/** Decides a match by its limits alone. */
export function decideByScore(
  { fragLimit, timeLimit }: Pick<MatchSetup, "fragLimit" | "timeLimit">,
  scores: MatchResult["scores"],
  tick: number,
): Decision {
  if (fragLimit && scores.some(([, frags]) => frags >= fragLimit)) return decideBy("score", scores);
  if (timeLimit && tick >= toTicks(timeLimit)) return decideBy("time", scores);
  return { ending: fragLimit || timeLimit ? "unfinished" : "unlimited", winner: null, isDraw: false };
}

/** A vacant seat has no team, and is left out. */
export function scoresOfSeats(seats: Parameters<typeof teamScores>[0]): [team: string, frags: number][] {
  return teamScores(seats.filter(({ team }) => team !== ""));
}

export const firstFaultOf = ({ mods }: Match, id: string): Fault | undefined => mods.mod(id)?.faults[0];

/** In a duel the first fighter to fault loses, whatever the score. @param mods The match's tally. */
export function resultOf(match: Match, mods: readonly ModRecord[]): MatchResult {
  const { setup, seats, tick } = match;
  const scores = scoresOfSeats(seats.map(({ setup: { team }, frags }) => ({ team, frags })));
  const fighters = (isDuel(setup) ? setup.seats : []).map(({ team, control }) => ({
    team,
    mod: modsUsedBy(control)[0] ?? "",
  }));
  const faults = [...new Set([...fighters, ...mods].map(({ mod }) => mod))]
    .flatMap((id) => firstFaultOf(match, id) ?? [])
    .map(({ mod, file, line, message, time }) => ({ mod, file, line, message, time }))
    .sort((a, b) => a.time - b.time);
  const faultTimes = fighters.map(
    ({ team, mod }) => [team, faults.find((fault) => fault.mod === mod)?.time ?? Infinity] as const,
  );
  const hasFaulted = faultTimes.some(([, time]) => time < Infinity);
  return { ...(hasFaulted ? decideBy("fault", faultTimes) : decideByScore(setup, scores, tick)), scores, faults, mods };
}
