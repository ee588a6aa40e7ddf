/** What a replay says of its match without any mod being run: the rules, the score at each tick, and the result. */

import * as v from "valibot";
import { anyNumber, flag, listOf, oneOf, text } from "#runtime";
import { decideByScore, ENDINGS, isDuel, type MatchResult, scoresOfSeats } from "../sim/result.ts";
import { MAX_PLAYERS } from "../sim/rules-schema.ts";
import type { ModRecord } from "../sim/scoring.ts";
import type { MatchSetup } from "../sim/setup.ts";
import type { Replay, Tracks } from "./format.ts";
import { setupSchema } from "./input-log.ts";

export interface ReplayRecord extends Omit<ModRecord, "downed"> {
  /** Absent if the record was made from the tracks. */
  readonly downed?: number;
  /** Present if it was: the other shots that detonated, since the tracks do not say whether a blast harmed anyone. */
  readonly possibleHits?: number;
}

export interface ReplayResult extends Omit<MatchResult, "ending" | "mods"> {
  /** `unknown` means that the replay's setup cannot be read, and so neither can its limits. */
  readonly ending: MatchResult["ending"] | "unknown";
  readonly mods: readonly ReplayRecord[];
  /** Whether the result was worked out from the tracks, which have no faults, because the replay stores none. */
  readonly isFromTracks: boolean;
}

const MAX_LISTED_MODS = 10_000;

const resultSchema = v.object({
  ending: oneOf(ENDINGS),
  winner: v.nullable(text),
  isDraw: flag,
  scores: listOf(v.tuple([text, anyNumber]), MAX_PLAYERS),
  faults: listOf(
    v.object({ mod: text, file: v.nullable(text), line: v.nullable(anyNumber), message: text, time: anyNumber }),
    MAX_LISTED_MODS,
  ),
  mods: listOf(
    v.object({ mod: text, shots: anyNumber, hits: anyNumber, kills: anyNumber, downed: anyNumber }),
    MAX_LISTED_MODS,
  ),
});

/** Each part is read apart from the others, because a replay has to play even if its input log can no longer be read. */
const logSchema = v.object({
  setup: v.fallback(v.optional(setupSchema), undefined),
  events: v.fallback(v.array(v.unknown()), []),
  result: v.fallback(v.optional(resultSchema), undefined),
});

const seatChangeSchema = v.object({
  tick: v.number(),
  event: v.object({ type: v.literal("seat"), seat: v.number(), setup: v.object({ team: v.string() }) }),
});

export function storedResultOf({ script }: Replay): MatchResult | undefined {
  const log = v.safeParse(v.pick(logSchema, ["result"]), script);
  return log.success ? log.output.result : undefined;
}

function recordsFromTracks({ rockets, kills, seats }: Tracks): ReplayRecord[] {
  interface Shot {
    readonly mod: string;
    readonly ends: Set<string | null>;
  }
  const shots = new Map<string, Shot>();
  /** The shot of each rocket that split, keyed by where it did, which is where the tracks of its fragments start. */
  const splits = new Map<string, Shot>();
  for (const { seat, mod, launch, x, y, last } of rockets) {
    const salvo = `${seat} ${launch} ${mod}`;
    let shot = splits.get(`${seat} ${x[0]} ${y[0]} ${mod}`) ?? shots.get(salvo);
    if (!shot) {
      shot = { mod, ends: new Set() };
      shots.set(salvo, shot);
    }
    shot.ends.add(last.end);
    if (last.end === "split") splits.set(`${seat} ${last.x} ${last.y} ${mod}`, shot);
  }
  const records = new Map<string, Omit<ModRecord, "downed"> & { possibleHits: number }>();
  for (const { mod, ends } of shots.values()) {
    const record = records.get(mod) ?? { mod, shots: 0, hits: 0, kills: 0, possibleHits: 0 };
    records.set(mod, record);
    record.shots++;
    if (ends.has("hit")) record.hits++;
    else if (ends.has("detonated")) record.possibleHits++;
  }
  for (const { killer, victim, mod } of kills) {
    const record = records.get(mod);
    if (record && seats[killer]?.team !== seats[victim]?.team) record.kills++;
  }
  return [...records.values()].sort((a, b) => b.hits / b.shots - a.hits / a.shots).slice(0, MAX_LISTED_MODS);
}

export class ReplaySummary {
  /** Undefined if the input log cannot be read. */
  readonly setup: MatchSetup | undefined;
  readonly result: ReplayResult;
  private readonly tracks: Tracks;
  /** For each seat, the ticks at which it changed team, which clears its score. */
  private readonly resets: number[][];

  constructor({ film, script }: Replay) {
    const log = v.safeParse(logSchema, script);
    const { setup, events = [], result } = log.success ? log.output : {};
    this.tracks = film;
    this.setup = setup;
    this.resets = film.seats.map(() => []);
    const teams = (setup ?? film).seats.map(({ team }) => team);
    for (const entry of events) {
      if (!v.is(seatChangeSchema, entry)) continue;
      const { seat, setup: next } = entry.event;
      if (teams[seat] !== next.team) this.resets[seat]?.push(entry.tick);
      if (seat in teams) teams[seat] = next.team;
    }
    this.result = result ? { ...result, isFromTracks: false } : this.resultFromTracks(teams);
  }

  scoresAt(tick: number): { frags: number; deaths: number }[] {
    const scores = this.resets.map((ticks) => ({
      frags: 0,
      deaths: 0,
      since: ticks.findLast((at) => at < tick) ?? -1,
    }));
    for (const kill of this.tracks.kills) {
      const [killer, victim] = [scores[kill.killer], scores[kill.victim]];
      if (kill.tick > tick || !killer || !victim) continue;
      if (kill.tick > killer.since) killer.frags += killer === victim ? -1 : 1;
      if (kill.tick > victim.since) victim.deaths++;
    }
    return scores.map(({ frags, deaths }) => ({ frags, deaths }));
  }

  private resultFromTracks(teams: readonly string[]): ReplayResult {
    const { setup, tracks } = this;
    const scores = scoresOfSeats(
      this.scoresAt(tracks.ticks).map(({ frags }, seat) => ({ team: teams[seat] ?? "", frags })),
    );
    const known = { scores, faults: [], mods: recordsFromTracks(tracks), isFromTracks: true };
    if (!setup) return { ...known, ending: "unknown", winner: null, isDraw: false };
    const decision = decideByScore(setup, scores, tracks.ticks);
    // Only a fault stops a duel short of its limits. The tracks do not say whose it was, so there is no winner.
    const wasStopped = isDuel(setup) && decision.ending === "unfinished";
    return { ...known, ...decision, ...(wasStopped && { ending: "fault" }) };
  }
}
