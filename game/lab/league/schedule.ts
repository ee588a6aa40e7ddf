/** Lists a league's pairs, and plays them. */

import type { CompiledMod, Engine, ModSource } from "#runtime";
import type { DuelResult } from "../fights/duel.ts";
import { upTo } from "../statistics.ts";
import type { Workers } from "../workers.ts";
import type { Entry } from "./entry.ts";
import { keyOfPair, keyOfRules } from "./keys.ts";
import { duelsOfPair, type LeagueRules } from "./pairing.ts";
import type { PairRecord } from "./record.ts";

export interface Pair {
  readonly key: string;
  /** In the order of their ids. */
  readonly entries: readonly [Entry, Entry];
  /** Their places among all of the entries, in the order of the ids. */
  readonly places: readonly [number, number];
}

export interface Recorded {
  readonly pair: Pair;
  readonly record: PairRecord;
}

/** `index` counts from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** @param entries In the order of their ids. */
export function pairsOf(entries: readonly Entry[], rules: LeagueRules): Pair[] {
  const rulesKey = keyOfRules(rules);
  return entries.flatMap((first, a) =>
    entries.slice(a + 1).map((second, offset): Pair => {
      const key = keyOfPair(first.key, second.key, rulesKey);
      return { key, entries: [first, second], places: [a, a + 1 + offset] };
    }),
  );
}

/**
 * A pair's shard does not depend on which pairs have results, so the shards agree whenever each is run. The sum of the
 * places deals any one entry's pairs out in turn, so a new entry's are shared evenly.
 */
export const isInShard = ({ places: [a, b] }: Pair, { index, count }: Shard): boolean => (a + b) % count === index - 1;

export interface Booking {
  readonly mods: readonly [CompiledMod, CompiledMod];
  readonly seed: number;
  /** The indices of the pair's duels that are to be played. Default: all. */
  readonly duels?: readonly number[];
}

export interface Referee {
  readonly engine: Engine;
  readonly rules: LeagueRules;
  readonly workers: Workers;
  compile(source: ModSource): CompiledMod;
}

/**
 * Hands each booking's results over as soon as it has them all. No more bookings are begun than it takes to keep the
 * threads busy, so little is lost if the work is stopped.
 */
export async function playBookings<Booked extends Booking>(
  { engine, compile, rules, workers }: Referee,
  bookings: readonly Booked[],
  onPlayed: (booking: Booked, results: DuelResult[]) => void,
): Promise<void> {
  const waiting = bookings.values();
  const playInTurn = async (): Promise<void> => {
    for (const booking of waiting) {
      const all = duelsOfPair(engine, compile, rules, booking.mods, booking.seed);
      const duels = booking.duels?.flatMap((index) => all[index] ?? []) ?? all;
      onPlayed(booking, await workers.all(duels.map((duel) => ({ kind: "duel", duel }) as const)));
    }
  };
  const duelsEach = bookings[0]?.duels?.length ?? 2 * rules.rounds;
  await Promise.all(upTo(1 + Math.ceil(workers.capacity / duelsEach)).map(playInTurn));
}
