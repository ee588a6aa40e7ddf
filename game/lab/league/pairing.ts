/**
 * The duels between two entries of a league. They depend on nothing but the two entries, the league's rules and the
 * seed, so the command, `--verify` and a visitor's browser all play the same ones.
 */

import type { CompiledMod, Engine, ModSource } from "#runtime";
import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import type { Duel, DuelResult, Fighter } from "../fights/duel.ts";
import { fightersOf } from "../fights/fighters.ts";
import { roundOf, type Venue } from "../fights/league.ts";
import { createNumbering } from "../labels.ts";
import { upTo } from "../statistics.ts";
import { MAX_LEAGUE_ROUNDS } from "./settings.ts";

export interface LeagueRules extends Venue {
  readonly rounds: number;
  /** Drives the entries that have no pilot, under a ruleset that needs one. */
  readonly pilot: CompiledMod | undefined;
}

/** What is kept of a duel to tell whether it has gone the same way again. Each pair is in the order of the seats. */
export interface DuelOutcome {
  /** Those of the first seat: 1 for a win, 0.5 for a draw and 0 for a loss. */
  readonly points: number;
  readonly frags: readonly [number, number];
  readonly seconds: number;
}

/** The first has seat 0 in the even duels, and duel `n` belongs to round `n >> 1`. */
export function duelsOfPair(
  engine: Engine,
  compile: (source: ModSource) => CompiledMod,
  rules: LeagueRules,
  pair: readonly [CompiledMod, CompiledMod],
  seed: number,
): Duel[] {
  const numbered = createNumbering();
  const entrants = pair.map((mod) => ({ mod, label: numbered(mod.source.id) }));
  const fallback = rules.pilot && { mod: rules.pilot, label: DEFAULT_PILOT };
  const fighters = fightersOf(engine, compile, entrants, { fallback }) as [Fighter, Fighter];
  return upTo(rules.rounds).flatMap((round) => roundOf(...fighters, rules, round, seed));
}

export function outcomeOf({ sides: [first, second], seconds }: DuelResult): DuelOutcome {
  return { points: first.points, frags: [first.frags, second.frags], seconds };
}

export const mapNameOfDuel = ({ maps }: Venue, duel: number): string => maps[(duel >> 1) % maps.length]?.name ?? "";

/** Lowers a seed that was drawn at random if need be, so that the seeds of all of its rounds are safe integers. */
export const firstSeedFrom = (drawn: number): number => Math.min(drawn, Number.MAX_SAFE_INTEGER - MAX_LEAGUE_ROUNDS);

/** Such as "ace won 3 to 1 in 27.45 s". Two outcomes are the same if their descriptions are. */
export function describeOutcome({ points, frags, seconds }: DuelOutcome, seats: readonly string[]): string {
  const score = (points === 0 ? frags.toReversed() : frags).join(" to ");
  const result = points === 0.5 ? "a draw at" : `${seats[points === 1 ? 0 : 1]} won`;
  return `${result} ${score} in ${seconds.toFixed(2)} s`;
}
