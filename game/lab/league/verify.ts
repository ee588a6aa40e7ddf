/** Plays recorded duels again, to find any whose record is not what the entries do. */

import type { DuelResult } from "../fights/duel.ts";
import { upTo } from "../statistics.ts";
import { describeOutcome, outcomeOf } from "./pairing.ts";
import { asRecorded, duelIn } from "./record.ts";
import { playBookings, type Recorded, type Referee } from "./schedule.ts";

export interface Audit extends Recorded {
  /** The indices of the duels to play again. */
  readonly duels: readonly number[];
}

export interface Difference {
  readonly key: string;
  readonly labels: readonly [string, string];
  /** Counts from 1. */
  readonly duel: number;
  readonly reason: string;
}

/** Chooses `sample` duels at random, each as likely as any other. This is Knuth's selection sampling. */
export function auditsOf(recorded: readonly Recorded[], sample = Number.POSITIVE_INFINITY): Audit[] {
  let [wanted, left] = [sample, recorded.reduce((count, { record }) => count + record.seconds.length, 0)];
  const isChosen = (): boolean => {
    const chosen = Math.random() * left-- < wanted;
    if (chosen) wanted--;
    return chosen;
  };
  return recorded
    .map((one) => ({ ...one, duels: upTo(one.record.seconds.length).filter(isChosen) }))
    .filter(({ duels }) => duels.length > 0);
}

/** @param seats The ids, in the order of the duel's seats. */
function whyDifferent(recorded: DuelResult, played: DuelResult, seats: readonly string[]): string | undefined {
  const [was, is] = [recorded, played].map((duel) => describeOutcome(outcomeOf(duel), seats));
  if (was !== is) return `The record says "${was}", and playing it gives "${is}".`;
  for (const [seat, side] of recorded.sides.entries())
    for (const [name, value] of Object.entries(side)) {
      const [before, now] = [value, Reflect.get(played.sides[seat] ?? {}, name)].map((one) => JSON.stringify(one));
      if (before !== now) return `The record has ${name} ${before} for ${seats[seat]}, and playing it gives ${now}.`;
    }
  return undefined;
}

export async function verifyDuels(
  referee: Referee,
  audits: readonly Audit[],
  onVerified: (duels: number) => void,
): Promise<Difference[]> {
  const bookings = audits.map((audit) => {
    const [first, second] = audit.pair.entries;
    return { ...audit, mods: [first.mod, second.mod] as const, seed: audit.record.seed };
  });
  const differences: Difference[] = [];
  await playBookings(referee, bookings, ({ pair: { key, entries }, record, duels }, results) => {
    const labels = [entries[0].id, entries[1].id] as const;
    for (const [index, duel] of duels.entries()) {
      const seats = duel % 2 === 0 ? labels : labels.toReversed();
      const reason = whyDifferent(duelIn(record, duel), asRecorded(results[index] as DuelResult), seats);
      if (reason) differences.push({ key, labels, duel: duel + 1, reason });
    }
    onVerified(duels.length);
  });
  return differences.sort((a, b) => (a.key === b.key ? a.duel - b.duel : a.key < b.key ? -1 : 1));
}
