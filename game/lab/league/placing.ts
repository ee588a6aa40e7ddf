/** Works out where a newcomer would stand in a league, from its duels against the entries. */

import { winRecordOf } from "../fights/pairs.ts";
import type { LeagueStanding, WinRecord } from "../results.ts";
import { mean } from "../statistics.ts";

export interface Placing extends WinRecord {
  /** From 1. A newcomer that ties with an entry is placed below it. */
  readonly place: number;
  /** As in `LeagueStanding`. */
  readonly places: LeagueStanding["places"];
}

/**
 * The entries' win rates move too, since each would have one more opponent.
 * @param pointsAgainst The newcomer's points in each duel against an entry. Every entry needs at least one round.
 */
export function placingAmong(
  standings: readonly Pick<LeagueStanding, "label" | "winRate" | "interval">[],
  pointsAgainst: (label: string) => readonly number[],
): Placing {
  const record = winRecordOf(...standings.map(({ label }) => pointsAgainst(label).map((points) => ({ points }))));
  const rivals = standings.map(({ label, winRate, interval }) => {
    const moved = (rate: number): number => rate + (1 - mean(pointsAgainst(label)) - rate) / standings.length;
    return { winRate: moved(winRate), low: moved(interval[0]), high: moved(interval[1]) };
  });
  const [low, high] = record.interval;
  // Equal rates may differ in their last bits, having been summed in different ways.
  const place = 1 + rivals.filter(({ winRate }) => winRate >= record.winRate - 1e-9).length;
  const best = 1 + rivals.filter((rival) => rival.low > high).length;
  const worst = 1 + rivals.filter((rival) => rival.high >= low).length;
  return { ...record, place, places: [best, worst] };
}
