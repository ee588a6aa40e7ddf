/** Makes a league's standings from its records. */

import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import type { CommandFor, Played } from "../fights/pairs.ts";
import { type Contestant, type Standings, standingsOf } from "../fights/standings.ts";
import type { Entry } from "./entry.ts";
import { type LeagueRules, mapNameOfDuel } from "./pairing.ts";
import { seatOf, sideIn } from "./record.ts";
import type { Recorded } from "./schedule.ts";

export function tableOf(
  entries: readonly Entry[],
  rules: LeagueRules,
  recorded: readonly Recorded[],
  commandFor?: CommandFor,
): Standings {
  const other = rules.pilot ? "borrowed" : "bot";
  const contestants = entries.map(({ id, hasPilot }): Contestant => ({ label: id, driver: hasPilot ? "own" : other }));
  const records = new Map(
    recorded.map(
      ({
        pair: {
          places: [a, b],
        },
        record,
      }) => [a * entries.length + b, record],
    ),
  );
  const sidesOf = (own: number, opponent: number): Played[] => {
    const [a, b] = own < opponent ? [own, opponent] : [opponent, own];
    const record = records.get(a * entries.length + b);
    if (!record) return [];
    const [first, second] = [contestants[a], contestants[b]] as [Contestant, Contestant];
    const entry = own === a ? 0 : 1;
    return record.seconds.map((seconds, index): Played => {
      const fighters = index % 2 === 0 ? ([first, second] as const) : ([second, first] as const);
      const duel = { fighters, ruleset: rules.ruleset, seed: record.seed + (index >> 1) };
      return Object.assign(sideIn(record, entry, index), {
        duel,
        mapName: mapNameOfDuel(rules, index),
        seconds,
        seat: seatOf(entry, index),
      });
    });
  };
  const lender = contestants.some(({ driver }) => driver === "borrowed") ? DEFAULT_PILOT : undefined;
  return standingsOf(contestants, sidesOf, { lender, commandFor });
}
