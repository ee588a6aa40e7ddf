/** Records a match from its first tick until the recording reaches a size limit. */

import { type CompiledMod, type ModSource, publishedMod, recordFrom } from "#runtime";
import type { Match } from "../sim/match.ts";
import { type MatchResult, resultOf } from "../sim/result.ts";
import { RULES_FINGERPRINT } from "../sim/rules.ts";
import { ModTally } from "../sim/scoring.ts";
import { type MatchInput, type PlayerInput, packButtons } from "../sim/setup.ts";
import { deltaEncode, MAX_REPLAY_TICKS, REPLAY_FORMAT, REPLAY_KIND, type Replay, type Tracks } from "./format.ts";
import { INPUT_COLUMNS, type InputColumns, type InputRow, mapDeltaColumns, TICKS_PER_HASH } from "./input-log.ts";
import { TrackRecorder } from "./track-recorder.ts";

/** These limits bound a page's memory however long it is left open, and keep the file small enough to read back. */
const MAX_SAMPLES = 2_000_000;
const MAX_INPUT_LOG_CHARACTERS = 16_000_000;
const CHARACTERS_PER_INPUT = 20;

type Entry =
  Exclude<MatchInput, { type: "load" | "input" }> | { readonly type: "load"; readonly sources: readonly ModSource[] };

interface Ending {
  readonly tracks: Tracks;
  readonly hash: string;
  readonly result: MatchResult;
}

/**
 * Whether a seat's input leaves no mark once another follows it in the same tick. A press of a button does, and so does
 * a change of pilot, which starts its state afresh.
 */
export function canReplace(next: PlayerInput, last: PlayerInput): boolean {
  return packButtons(next) === packButtons(last) && (!next.pilot || next.mod === last.mod);
}

export class ReplayRecorder {
  private readonly trackRecorder: TrackRecorder;
  private events: { tick: number; event: Entry }[] = [];
  private readonly inputs = new Map<number, InputColumns>();
  private readonly lastInputs = new Map<number, PlayerInput>();
  /** The mods whose pilots have driven, and those whose rockets they had, with the tick of the first such step. */
  private readonly piloting = new Map<string, number>();
  private readonly modIds: string[] = [];
  private readonly sources = new Map<string, ModSource>();
  private readonly hashes: string[] = [];
  private characters = 0;
  private tally = new ModTally();
  private ending: Ending | undefined;
  /** Kept when the match is closed, which forgets its faults. */
  private finalResult: MatchResult | undefined;

  /** The match must not have begun. */
  constructor(private match: Match) {
    this.trackRecorder = new TrackRecorder(match);
    match.onInput = (input) => this.record(input);
    match.onClose = () => {
      if (match === this.match) this.finalResult = this.result;
    };
  }

  /** Whether recording has stopped at a size limit. The replay still holds the match up to that point. */
  get isFull(): boolean {
    return this.ending !== undefined;
  }

  /** `match.onInput` is set to call this. Whoever replaces that must call it themselves. */
  record(input: MatchInput): void {
    // Mod reloads can pile up while the match is paused, so the size check cannot wait for the next tick.
    this.stopIfFull();
    if (this.isFull) return;
    if (input.type === "input") this.recordPlayerInput(input.seat, input.input);
    else {
      this.events.push({
        tick: this.match.tick,
        event: input.type === "load" ? { type: "load", sources: this.sourcesOf(publishedMod(input.mod)) } : input,
      });
      this.characters += input.type === "load" ? CHARACTERS_PER_INPUT : JSON.stringify(input).length;
    }
  }

  private sourcesOf(mod: CompiledMod): ModSource[] {
    return [mod, ...(mod.libraries ?? [])].map(({ source }) => {
      const key = JSON.stringify(source);
      if (!this.sources.has(key)) {
        this.sources.set(key, source);
        this.characters += key.length;
      }
      return this.sources.get(key) ?? source;
    });
  }

  private recordPlayerInput(seat: number, input: PlayerInput): void {
    const columns = this.inputs.get(seat) ?? { seat, ...recordFrom(INPUT_COLUMNS, (): number[] => []) };
    this.inputs.set(seat, columns);
    if (!this.modIds.includes(input.mod)) this.modIds.push(input.mod);
    const row: InputRow = {
      tick: this.match.tick,
      moveX: input.moveX,
      moveY: input.moveY,
      aimX: Math.round(input.aimX),
      aimY: Math.round(input.aimY),
      buttons: packButtons(input),
      mod: this.modIds.indexOf(input.mod),
    };
    const last = this.lastInputs.get(seat);
    const replacesLast = columns.tick.at(-1) === row.tick && last !== undefined && canReplace(input, last);
    this.lastInputs.set(seat, input);
    const index = columns.tick.length - (replacesLast ? 1 : 0);
    for (const name of INPUT_COLUMNS) columns[name][index] = row[name];
    if (!replacesLast) this.characters += CHARACTERS_PER_INPUT;
  }

  /**
   * Forgets what came after this match's tick, and goes on recording it. It must be a copy of the match at that tick.
   * @param tally The match's tally at that tick.
   */
  truncate(earlier: Match, tally: ModTally): void {
    const { tick } = earlier;
    this.match = earlier;
    if (this.ending && this.ending.tracks.ticks <= tick) return;
    this.ending = undefined;
    this.tally = tally.copy();
    this.events = this.events.filter((entry) => entry.tick < tick);
    for (const columns of this.inputs.values()) {
      const rows = columns.tick.findLastIndex((at) => at < tick) + 1;
      for (const name of INPUT_COLUMNS) columns[name].length = rows;
    }
    for (const [mod, since] of this.piloting) if (since > tick) this.piloting.delete(mod);
    this.hashes.length = Math.floor(tick / TICKS_PER_HASH);
    this.trackRecorder.truncate(earlier);
  }

  /** Call after each step. */
  observe(): void {
    if (this.isFull) return;
    this.trackRecorder.observe();
    this.tally.observe(this.match.events);
    for (const { pilot } of this.match.seats)
      if (pilot)
        for (const mod of [pilot.mod, pilot.weapon]) this.piloting.set(mod, this.piloting.get(mod) ?? this.match.tick);
    if (this.match.tick % TICKS_PER_HASH === 0) this.hashes.push(this.match.hash);
    this.stopIfFull();
  }

  private stopIfFull(): void {
    const isFull =
      this.match.tick >= MAX_REPLAY_TICKS ||
      this.trackRecorder.samples > MAX_SAMPLES ||
      this.characters > MAX_INPUT_LOG_CHARACTERS;
    if (isFull) this.ending ??= this.endHere();
  }

  private get result(): MatchResult {
    return this.finalResult ?? resultOf(this.match, this.tally.report());
  }

  private endHere(): Ending {
    return { tracks: this.trackRecorder.tracks(), hash: this.match.hash, result: this.result };
  }

  /** Mods that never fired or drove are left out, so that sharing a replay does not share the whole folder. */
  replay(): Replay {
    const { tracks, hash, result } = this.ending ?? this.endHere();
    // A fighter can lose a duel by a fault before its first shot.
    const used = new Set([...[...tracks.rockets, ...result.faults].map(({ mod }) => mod), ...this.piloting.keys()]);
    const sources = new Map<ModSource, number>();
    const indexOf = (source: ModSource): number =>
      sources.set(source, sources.get(source) ?? sources.size).get(source) ?? 0;
    const events = this.events.flatMap(({ tick, event }): object[] => {
      const id = event.type === "load" ? event.sources[0]?.id : "id" in event ? event.id : undefined;
      if (id !== undefined && !used.has(id)) return [];
      return [{ tick, event: event.type === "load" ? { type: "load", sources: event.sources.map(indexOf) } : event }];
    });
    const inputs = [...this.inputs.values()].map((columns) => mapDeltaColumns(columns, deltaEncode));
    const inputLog = {
      setup: this.match.setup,
      sources: [...sources.keys()],
      events,
      modIds: this.modIds,
      inputs,
      hashes: [...this.hashes, hash],
      result,
    };
    return { kind: REPLAY_KIND, format: REPLAY_FORMAT, rules: RULES_FINGERPRINT, film: tracks, script: inputLog };
  }
}
