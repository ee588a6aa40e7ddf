/**
 * The format of a pair's file in `results/`. Each figure is a list with one item for each duel, which keeps the file
 * short. The two sides are in the order of the entries, whichever seats they had.
 */

import * as v from "valibot";
import {
  FieldError,
  fields,
  formatVersion,
  integerFrom,
  listOf,
  numberFrom,
  parseFields,
  recordFrom,
  shouldBe,
  text,
} from "#runtime";
import type { Conduct, DuelResult, Side } from "../fights/duel.ts";
import { ROCKET_ENDS } from "../fights/rocket-ends.ts";
import { upTo } from "../statistics.ts";
import { MAX_LEAGUE_ROUNDS } from "./settings.ts";

export const RECORD_FORMAT = 1;
const MAX_FIGURE = 1e12;

const column = <Item extends v.GenericSchema>(item: Item): ReturnType<typeof listOf<Item>> =>
  listOf(item, 2 * MAX_LEAGUE_ROUNDS);
const counts = column(integerFrom(0, MAX_FIGURE));
const amounts = column(numberFrom(0, MAX_FIGURE));
const conductFields = { ticksFlown: counts, ticksThrottled: counts, fault: column(v.nullable(text)) };
const countFields = recordFrom(["shots", "hits", "selfKills", ...ROCKET_ENDS] as const, () => counts);
const sideSchema = fields({
  points: column(v.picklist([0, 0.5, 1], shouldBe("0, 0.5 or 1"))),
  frags: column(integerFrom(-MAX_FIGURE, MAX_FIGURE)),
  ...countFields,
  damage: amounts,
  ...conductFields,
  /** Present if the entry's pilot was borrowed. */
  pilot: v.optional(fields(conductFields)),
});
const recordSchema = fields({
  format: formatVersion(RECORD_FORMAT),
  /** The file's own name, so that a file that was renamed is not taken for another pair's. */
  key: text,
  entries: v.strictTuple([text, text], shouldBe("two ids")),
  /** That of the first round. Each later round adds 1. */
  seed: integerFrom(0, Number.MAX_SAFE_INTEGER - MAX_LEAGUE_ROUNDS),
  seconds: amounts,
  sides: v.strictTuple([sideSchema, sideSchema], shouldBe("two sides")),
});

export type PairRecord = v.InferOutput<typeof recordSchema>;
type SideRecord = PairRecord["sides"][number];
type ConductRecord = NonNullable<SideRecord["pilot"]>;

/** The first entry has seat 0 in the even duels. */
export const seatOf = (entry: 0 | 1, duel: number): 0 | 1 => ((entry + duel) % 2) as 0 | 1;

const conductColumns = (duels: readonly Conduct[]): ConductRecord => ({
  ...recordFrom(["ticksFlown", "ticksThrottled"], (name) => duels.map((duel) => duel[name])),
  fault: duels.map(({ fault }) => fault),
});

const toHundredths = (value: number): number => Math.round(value * 100) / 100;

function sideColumns(duels: readonly Side[]): SideRecord {
  const drives = duels.flatMap(({ pilot }) => pilot ?? []);
  return {
    ...recordFrom(["frags", "shots", "hits", "selfKills"], (name) => duels.map((duel) => duel[name])),
    ...recordFrom(ROCKET_ENDS, (end) => duels.map(({ rockets }) => rockets[end])),
    points: duels.map(({ points }) => points as 0 | 0.5 | 1),
    damage: duels.map(({ damage }) => toHundredths(damage)),
    ...conductColumns(duels),
    ...(drives.length > 0 && { pilot: conductColumns(drives) }),
  };
}

/** @param duels In the order of `duelsOfPair`. */
export function recordOfPair(
  heading: Pick<PairRecord, "key" | "entries" | "seed">,
  duels: readonly DuelResult[],
): PairRecord {
  const sideOf = (entry: 0 | 1): SideRecord => sideColumns(duels.map(({ sides }, duel) => sides[seatOf(entry, duel)]));
  const seconds = duels.map((duel) => toHundredths(duel.seconds));
  return { format: RECORD_FORMAT, ...heading, seconds, sides: [sideOf(0), sideOf(1)] };
}

function conductIn({ ticksFlown, ticksThrottled, fault }: ConductRecord, duel: number): Conduct {
  return { ticksFlown: ticksFlown[duel] ?? 0, ticksThrottled: ticksThrottled[duel] ?? 0, fault: fault[duel] ?? null };
}

export function sideIn({ sides }: PairRecord, entry: 0 | 1, duel: number): Side {
  const [own, other] = [sides[entry], sides[entry === 0 ? 1 : 0]];
  const at = (figures: readonly number[]): number => figures[duel] ?? 0;
  return {
    points: at(own.points),
    frags: at(own.frags),
    lead: at(own.frags) - at(other.frags),
    shots: at(own.shots),
    hits: at(own.hits),
    damage: at(own.damage),
    selfKills: at(own.selfKills),
    rockets: { hit: at(own.hit), missed: at(own.missed), shotDown: at(own.shotDown), decoyed: at(own.decoyed) },
    pilot: own.pilot && conductIn(own.pilot, duel),
    ...conductIn(own, duel),
  };
}

/** Returns one of a record's duels as `playDuel` gave it, but for rounding. */
export function duelIn(record: PairRecord, duel: number): DuelResult {
  // Swapping seats is its own inverse, so `seatOf` also gives the entry that is in a seat.
  const inSeat = (seat: 0 | 1): Side => sideIn(record, seatOf(seat, duel), duel);
  return { sides: [inSeat(0), inSeat(1)], seconds: record.seconds[duel] ?? 0 };
}

export const duelsIn = (record: PairRecord): DuelResult[] =>
  upTo(record.seconds.length).map((duel) => duelIn(record, duel));

/** Returns a duel as it would be read back from a record. */
export const asRecorded = (duel: DuelResult): DuelResult =>
  duelIn(recordOfPair({ key: "", entries: ["", ""], seed: 0 }, [duel]), 0);

/** Each list has a line of its own. JSON has no line break inside a string, so the pattern cannot match in a fault's text. */
export function textOfRecord(record: PairRecord): string {
  const oneLineLists = JSON.stringify(record, null, 1).replace(/\n +(?=[^"{ }]|"(?:[^"\\\n]|\\.)*",?\n)/g, "");
  return `${oneLineLists}\n`;
}

/** Throws a FieldError unless the JSON is a whole record of the pair with this key. */
export function parseRecord(json: unknown, key: string, rounds: number): PairRecord {
  const record = parseFields(recordSchema, json);
  if (record.key !== key) throw new FieldError(["key"], "is not the file's name.");
  const columns = [
    record.seconds,
    ...record.sides.flatMap(({ pilot, ...own }) => [...Object.values(own), ...Object.values(pilot ?? {})]),
  ];
  if (columns.some(({ length }) => length !== 2 * rounds))
    throw new FieldError([], `does not have ${2 * rounds} duels.`);
  const [first, second] = record.sides;
  if (first.points.some((points, duel) => points + (second.points[duel] ?? 0) !== 1))
    throw new FieldError([], "has a duel whose points do not add up to 1.");
  return record;
}
