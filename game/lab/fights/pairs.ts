/** Sums up the duels between two fighters: who won, and why. */

import { recordFrom } from "#runtime";
import type { LeaguePair, PairSide, TellingDuel, WinRecord } from "../results.ts";
import { mean, median, squaredDeviations, sum, upTo, wilsonInterval } from "../statistics.ts";
import type { Duel, Side } from "./duel.ts";
import { ROCKET_ENDS } from "./rocket-ends.ts";

/** What tells a duel from the others on its map. */
export interface DuelHeading extends Pick<Duel, "ruleset" | "seed"> {
  readonly fighters: readonly [{ readonly label: string }, { readonly label: string }];
}

/** A duel, as one of its fighters played it. */
export interface Played extends Side {
  readonly duel: DuelHeading;
  readonly mapName: string;
  readonly seat: 0 | 1;
  readonly seconds: number;
}

/** Returns the command that shows a duel, or null if there is none. */
export type CommandFor = (duel: DuelHeading, mapName: string) => string | null;

type Scored = Pick<Side, "points">;

/**
 * How many times more the win rate varies than it would if every duel were independent. A seed can favour one fighter
 * from both sides, and then a round tells no more than one duel. One imagined round of that kind is counted in, so that
 * a few rounds, or rounds that were all won, are not taken for independent.
 */
function designEffect(byOpponent: readonly (readonly Scored[])[], winRate: number): number {
  const rounds = byOpponent.map((sides) =>
    upTo(sides.length / 2).map((round) => mean(sides.slice(2 * round, 2 * round + 2).map(({ points }) => points))),
  );
  const degrees = sum(rounds.map(({ length }) => Math.max(0, length - 1)));
  const observed = sum(rounds.map(squaredDeviations)) + 0.25;
  const ifIndependent = (degrees * winRate * (1 - winRate) + 0.25) / 2;
  return Math.min(Math.max(observed / ifIndependent, 1), 2);
}

/** @param byOpponent In each list, the two duels of a round follow each other. */
export function winRecordOf(...byOpponent: readonly (readonly Scored[])[]): WinRecord {
  const sides = byOpponent.flat();
  const countOf = (wanted: number): number => sides.filter(({ points }) => points === wanted).length;
  const [wins, losses, draws] = [countOf(1), countOf(0), countOf(0.5)];
  const points = wins + draws / 2;
  const winRate = points / (sides.length || 1);
  const effect = designEffect(byOpponent, winRate);
  return { wins, losses, draws, winRate, interval: wilsonInterval(points / effect, sides.length / effect) };
}

function totalsOf(sides: readonly Side[]): PairSide {
  const totals = recordFrom(["shots", "hits", "damage", "selfKills"], (name) => sum(sides.map((side) => side[name])));
  const rockets = recordFrom(ROCKET_ENDS, (end) => sum(sides.map((side) => side.rockets[end])));
  return { ...totals, hitRate: totals.shots === 0 ? null : totals.hits / totals.shots, rockets };
}

function recordsByMap(duels: readonly Played[]): LeaguePair["maps"] {
  return [...new Set(duels.map(({ mapName }) => mapName))].map((name) => ({
    name,
    ...winRecordOf(duels.filter(({ mapName }) => mapName === name)),
  }));
}

/** A weakness is plainest on the loser's worst map, in its heaviest defeat there: by a fault, by most frags, soonest. */
function tellingDuelOf(duels: readonly Played[], commandFor: CommandFor | undefined): TellingDuel | null {
  const [worst] = recordsByMap(duels)
    .filter(({ losses }) => losses > 0)
    .sort((a, b) => a.winRate - b.winRate);
  const [defeat] = duels
    .filter(({ points, mapName }) => points === 0 && mapName === worst?.name)
    .sort((a, b) => Number(b.fault !== null) - Number(a.fault !== null) || a.lead - b.lead || a.seconds - b.seconds);
  if (!defeat) return null;
  const { duel, mapName, seat, frags, lead, seconds } = defeat;
  return {
    loser: duel.fighters[seat].label,
    map: mapName,
    seed: duel.seed,
    seats: [duel.fighters[0].label, duel.fighters[1].label],
    frags: seat === 0 ? [frags, frags - lead] : [frags - lead, frags],
    seconds,
    command: commandFor?.(duel, mapName) ?? null,
  };
}

/** @param duels The same duels as each of the two played them, in the order of the labels. */
export function pairOf(
  labels: LeaguePair["labels"],
  [first, second]: readonly [readonly Played[], readonly Played[]],
  commandFor: CommandFor | undefined,
): LeaguePair {
  const record = winRecordOf(first);
  const [low, high] = record.interval;
  return {
    labels,
    ...record,
    isDecided: low > 0.5 || high < 0.5,
    sides: [totalsOf(first), totalsOf(second)],
    maps: recordsByMap(first),
    drawRate: record.draws / first.length,
    medianSeconds: median(first.map(({ seconds }) => seconds)) ?? 0,
    watch: tellingDuelOf(record.winRate < 0.5 ? first : second, commandFor),
  };
}
