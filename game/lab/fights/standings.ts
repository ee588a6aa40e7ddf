/** Ranks a league's fighters by their duels. */

import type { ConductRecord, LeagueResult, LeagueStanding } from "../results.ts";
import { sum, upTo } from "../statistics.ts";
import { throttleRateOf } from "../trials/throttling.ts";
import type { Conduct } from "./duel.ts";
import { type CommandFor, type Played, pairOf, winRecordOf } from "./pairs.ts";
import { fitRatings } from "./ratings.ts";

export type Contestant = Pick<LeagueStanding, "label" | "driver">;
export type Standings = Pick<LeagueResult, "pilot" | "standings" | "pairs">;

function conductRecordOf(label: string, duels: readonly Conduct[]): ConductRecord {
  const faults = duels.flatMap(({ fault }) => fault ?? []);
  return { label, throttleRate: throttleRateOf(duels), faults: faults.length, fault: faults[0] ?? null };
}

/**
 * A pair that has played no duel is left out of `pairs`.
 * @param sidesOf One fighter's results against another, by their places in `contestants`. They are not kept, so
 * a large league need never have them all in memory.
 * @param lender The label of the pilot that fighters borrowed, if any did.
 */
export function standingsOf(
  contestants: readonly Contestant[],
  sidesOf: (fighter: number, opponent: number) => readonly Played[],
  { lender, commandFor }: { readonly lender: string | undefined; readonly commandFor: CommandFor | undefined },
): Standings {
  const totals = contestants.map(({ label, driver }, index) => {
    const byOpponent = upTo(contestants.length).map((opponent) => sidesOf(index, opponent));
    const sides = byOpponent.flat();
    const points = byOpponent.map((duels) => sum(duels.map((duel) => duel.points)));
    const [conduct, drives] = [conductRecordOf(label, sides), sides.flatMap(({ pilot }) => pilot ?? [])];
    return { index, label, driver, record: winRecordOf(...byOpponent), points, conduct, drives };
  });
  const ratings = fitRatings(totals.length, (a, b) => totals[a]?.points[b] ?? 0);
  const ranked = totals.toSorted((a, b) => b.record.winRate - a.record.winRate);

  const standings = ranked.map(({ index, driver, record, conduct }): LeagueStanding => {
    const [low, high] = record.interval;
    const surelyAbove = ranked.filter((other) => other.record.interval[0] > high).length;
    const surelyBelow = ranked.filter((other) => other.record.interval[1] < low).length;
    const places = [1 + surelyAbove, ranked.length - surelyBelow] as const;
    return { ...conduct, ...record, rating: ratings[index] ?? 0, places, driver };
  });
  const pairs = ranked.flatMap((higher, place) =>
    ranked.slice(place + 1).flatMap((lower) => {
      const duels = [sidesOf(higher.index, lower.index), sidesOf(lower.index, higher.index)] as const;
      return duels[0].length === 0 ? [] : pairOf([higher.label, lower.label], duels, commandFor);
    }),
  );
  const drives = ranked.flatMap((fighter) => fighter.drives);
  return { pilot: lender === undefined ? null : conductRecordOf(lender, drives), standings, pairs };
}
