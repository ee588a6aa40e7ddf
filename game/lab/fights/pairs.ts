/** Sums up the duels between two fighters: who won, and why. */

import { recordFrom } from "#runtime";
import type { LeaguePair, PairSide, TellingDuel, WinRecord } from "../results.ts";
import { median, sum, wilsonInterval } from "../statistics.ts";
import type { Duel, Side } from "./duel.ts";
import { ROCKET_ENDS } from "./rocket-ends.ts";

/** A duel, as one of its fighters played it. */
export interface Played extends Side {
  readonly duel: Duel;
  readonly mapName: string;
  readonly seat: 0 | 1;
  readonly seconds: number;
}

/** Returns the command that shows a duel, or null if there is none. */
export type CommandFor = (duel: Duel, mapName: string) => string | null;

export function winRecordOf(sides: readonly Side[]): WinRecord {
  const countOf = (wanted: number): number => sides.filter(({ points }) => points === wanted).length;
  const [wins, losses, draws] = [countOf(1), countOf(0), countOf(0.5)];
  const points = wins + draws / 2;
  return { wins, losses, draws, winRate: points / sides.length, interval: wilsonInterval(points, sides.length) };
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
