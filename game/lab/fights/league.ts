/** A round robin of duels. In a round, each pair plays one seed on one map, once from each side. */

import { InputError } from "#runtime";
import type { GameMap } from "../../sim/map.ts";
import type { RulesetName } from "../../sim/rules.ts";
import type { LeagueResult } from "../results.ts";
import { upTo } from "../statistics.ts";
import type { DuelTask } from "../tasks.ts";
import type { Workers } from "../workers.ts";
import { borrowedPilotOf, type Duel, type DuelResult, type Fighter } from "./duel.ts";
import type { CommandFor, Played } from "./pairs.ts";
import { type Contestant, standingsOf } from "./standings.ts";

export const MAX_FIGHTERS = 32;
export const MAX_ROUNDS = 10_000;
export const MAX_DUELS = 200_000;
/** By default, a league plays about this many duels, and a pair no more than this many rounds. */
const USUAL_DUELS = 800;
const USUAL_ROUNDS = 48;

export interface Venue {
  /** Rounds take the maps in turn. */
  readonly maps: readonly { readonly name: string; readonly map: GameMap }[];
  readonly ruleset: RulesetName;
}

export interface League extends Venue {
  /** In the order of their labels, so that nothing depends on the order in which they were named. */
  readonly fighters: readonly Fighter[];
  readonly rounds: number;
  /** The seed of the first round. Each later round adds 1. */
  readonly seed: number;
  readonly commandFor?: CommandFor;
}

export function leagueOf(fighters: readonly Fighter[], venue: Venue, rounds?: number, seed = 1): League {
  if (fighters.length < 2) throw new InputError("A fight needs at least two mods. A mod may be named twice.");
  const duelsPerRound = fighters.length * (fighters.length - 1);
  const { length: mapCount } = venue.maps;
  const usual = mapCount * Math.max(1, Math.floor(Math.min(USUAL_ROUNDS, USUAL_DUELS / duelsPerRound) / mapCount));
  const league = { ...venue, fighters, rounds: rounds ?? usual, seed };
  if (duelCount(league) > MAX_DUELS)
    throw new InputError(`That is ${duelCount(league)} matches in all, and the limit is ${MAX_DUELS}.`);
  return league;
}

export const duelCount = ({ fighters: { length }, rounds }: League): number => length * (length - 1) * rounds;

/** Returns the two duels of a round. `first` is in seat 0 of the first duel, and in seat 1 of the second. */
export function roundOf(
  first: Fighter,
  second: Fighter,
  { maps, ruleset }: Venue,
  round: number,
  seed: number,
): Duel[] {
  const { map } = maps[round % maps.length] as Venue["maps"][number];
  const setting = { map, ruleset, seed: seed + round };
  return [
    { ...setting, fighters: [first, second] },
    { ...setting, fighters: [second, first] },
  ];
}

export const mapNameOf = ({ maps }: Venue, duel: Duel): string => maps.find(({ map }) => map === duel.map)?.name ?? "";

export function duelsOf(league: League): Duel[] {
  const { fighters, rounds, seed } = league;
  return fighters.flatMap((first, index) =>
    fighters
      .slice(index + 1)
      .flatMap((second) => upTo(rounds).flatMap((round) => roundOf(first, second, league, round, seed))),
  );
}

export interface LeagueOptions {
  /** If given, each duel is recorded, and handed over with the points of its first seat. */
  readonly onReplay?: ((replay: Uint8Array, duel: Duel, points: number) => void) | undefined;
  /** Is told of each duel, in order. */
  readonly onDuel?: (result: DuelResult, duel: Duel) => void;
  /** Is asked after each duel. In a league of two, it may end the play after any whole round. */
  readonly isEnough?: () => boolean;
}

export async function playLeague(league: League, workers: Workers, options: LeagueOptions = {}): Promise<LeagueResult> {
  const { fighters } = league;
  const { onReplay, onDuel, isEnough } = options;
  const tasks = duelsOf(league).map((duel) => ({ kind: "duel", duel, withReplay: onReplay !== undefined }) as const);
  const table = fighters.map(() => fighters.map((): Played[] => []));
  const onResult = (result: DuelResult, { duel }: DuelTask): void => {
    const { sides, seconds, replay } = result;
    const [a = 0, b = 0] = duel.fighters.map((fighter) => fighters.indexOf(fighter));
    const setting = { duel, mapName: mapNameOf(league, duel), seconds };
    table[a]?.[b]?.push({ ...sides[0], ...setting, seat: 0 });
    table[b]?.[a]?.push({ ...sides[1], ...setting, seat: 1 });
    if (replay) onReplay?.(replay, duel, sides[0].points);
    onDuel?.(result, duel);
  };
  await workers.each(tasks, onResult, isEnough);
  const sidesOf = (a: number, b: number): Played[] => table[a]?.[b] ?? [];
  const contestants = fighters.map(({ label, pilot }): Contestant => {
    return { label, driver: pilot === "own" ? pilot : pilot ? "borrowed" : "bot" };
  });
  const lender = fighters.map(borrowedPilotOf).find(Boolean)?.label;
  const rounds = sidesOf(0, 1).length / 2;
  const maps = league.maps.slice(0, rounds).map(({ name }) => name);
  const { ruleset, seed, commandFor } = league;
  return { format: 1, ruleset, maps, rounds, seed, ...standingsOf(contestants, sidesOf, { lender, commandFor }) };
}
