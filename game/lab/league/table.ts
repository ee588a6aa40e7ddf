/** Makes a league's standings from its records. */

import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import type { CommandFor, Played } from "../fights/pairs.ts";
import { type Contestant, type Standings, standingsOf } from "../fights/standings.ts";
import type { Entry } from "./entry.ts";
import { type LeagueRules, mapNameOfDuel } from "./pairing.ts";
import { duelsIn, seatOf } from "./record.ts";
import type { Recorded } from "./verify.ts";

export function tableOf(
  entries: readonly Entry[],
  rules: LeagueRules,
  recorded: readonly Recorded[],
  commandFor?: CommandFor,
): Standings {
  const other = rules.pilot ? "borrowed" : "bot";
  const contestants = entries.map(({ id, hasPilot }): Contestant => ({ label: id, driver: hasPilot ? "own" : other }));
  const table = entries.map(() => entries.map((): Played[] => []));
  for (const { pair, record } of recorded) {
    const [a, b] = pair.places;
    const [first, second] = [contestants[a], contestants[b]] as [Contestant, Contestant];
    const seatings = [[first, second] as const, [second, first] as const] as const;
    for (const [index, { sides, seconds }] of duelsIn(record).entries()) {
      const [seat, otherSeat] = [seatOf(0, index), seatOf(1, index)];
      const duel = { fighters: seatings[seat], ruleset: rules.ruleset, seed: record.seed + (index >> 1) };
      const mapName = mapNameOfDuel(rules, index);
      table[a]?.[b]?.push(Object.assign(sides[seat], { duel, mapName, seconds, seat }));
      table[b]?.[a]?.push(Object.assign(sides[otherSeat], { duel, mapName, seconds, seat: otherSeat }));
    }
  }
  const lender = contestants.some(({ driver }) => driver === "borrowed") ? DEFAULT_PILOT : undefined;
  return standingsOf(contestants, (a, b) => table[a]?.[b] ?? [], { lender, commandFor });
}
