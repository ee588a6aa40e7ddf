/**
 * The last half minute of a match: a checkpoint every few seconds, and every input since the first. A match is a pure
 * function of those, so any tick in between can be made again.
 */

import { type Engine, type LogLine, MIB } from "#runtime";
import { canReplace } from "../replay/recorder.ts";
import type { Match } from "../sim/match.ts";
import { toTicks } from "../sim/rules.ts";
import { isHit, ModTally } from "../sim/scoring.ts";
import type { MatchInput } from "../sim/setup.ts";
import { type MatchSnapshot, restoreMatch, saveMatch } from "../sim/snapshot.ts";
import { KILL_FEED_TICKS, type Kill, killsIn, type TimelineMark, TRAIL_TICKS, type TrailFrame } from "./frame.ts";
import { effectsOf, trailFrameOf } from "./match-frame.ts";

export const HISTORY_TICKS = toTicks(30);
export const MAX_HISTORY_BYTES = 80 * MIB;
/** Shorter makes a seek quicker, and costs the running match more. */
const TICKS_PER_CHECKPOINT = toTicks(4);
const TICKS_PER_TRAIL_FRAME = 4;
/** About what a rocket takes in a snapshot. */
const BYTES_PER_ROCKET = 1000;

interface Checkpoint {
  readonly snapshot: MatchSnapshot;
  readonly tally: ModTally;
}

/** One step of the match. */
interface Step {
  readonly inputs: readonly MatchInput[];
  /** Part of the match's hash after the step. */
  readonly hash: number;
  readonly trail: TrailFrame | undefined;
}

/** An input comes before the step from its tick, and an event after the step to it. */
const isOfInput = ({ type }: TimelineMark): boolean => type === "save" || type === "handover";

const NO_INPUTS: readonly MatchInput[] = [];

export class History {
  tally = new ModTally();
  marks: TimelineMark[] = [];
  kills: Kill[] = [];
  /** Whether checkpoints have been dropped to save memory, so that the history is shorter than usual. */
  isShortened = false;
  private checkpoints: Checkpoint[] = [];
  /** `steps[0]` is the step from the first checkpoint's tick. */
  private steps: Step[] = [];
  /** The inputs that have been applied since the last step. */
  private inputs: MatchInput[] = [];

  /** @param seat Only this seat's launches and hits are marked. With null, everyone's are. */
  constructor(
    private readonly engine: Engine,
    public match: Match,
    private readonly seat: number | null,
  ) {
    this.checkpoint();
  }

  private get base(): number {
    return this.checkpoints[0]?.snapshot.tick ?? 0;
  }

  /** The first tick that can be shown. It is one step after a checkpoint, since a checkpoint has no events or drawings. */
  get start(): number {
    return Math.min(this.base + 1, this.match.tick);
  }

  /** The memory that the history holds. Checkpoints share the image of a sandbox that was idle between them. */
  get bytes(): number {
    const snapshots = this.checkpoints.map(({ snapshot }) => snapshot);
    const images = new Set(
      snapshots.flatMap(({ runtime }) => runtime.mods.flatMap(([, mod]) => mod.instance?.sandbox.memory ?? [])),
    );
    let bytes = 0;
    for (const { statics, heap } of images) bytes += statics.length + heap.length;
    for (const { rockets } of snapshots) bytes += rockets.length * BYTES_PER_ROCKET;
    for (const { trail } of this.steps) bytes += trail?.rockets.byteLength ?? 0;
    return bytes;
  }

  /** Call with every input of the match. */
  record(input: MatchInput): void {
    const { inputs, match } = this;
    // A paused match can be sent any number of inputs. Of a player's, only the last and the button presses matter.
    const last = inputs.at(-1);
    if (input.type === "input" && last?.type === "input" && last.seat === input.seat)
      if (canReplace(input.input, last.input)) inputs.pop();
    inputs.push(input);
    if (input.type === "input" && input.input.pilot !== (match.seat(input.seat).pilot !== undefined))
      this.marks.push({ type: "handover", tick: match.tick });
    if (input.type === "load" && match.mods.running(input.mod.source.id))
      this.marks.push({ type: "save", tick: match.tick });
  }

  /** Call after each step. */
  observe(): void {
    const { match, inputs } = this;
    const { tick, events } = match;
    const hasTrail = tick % TICKS_PER_TRAIL_FRAME === 0 || events.some(({ type }) => type === "ended");
    const trail = hasTrail && match.rockets.length + events.length > 0 ? trailFrameOf(match) : undefined;
    this.steps.push({
      inputs: inputs.length > 0 ? inputs.splice(0) : NO_INPUTS,
      hash: match.runningHash.toWord(),
      trail,
    });
    if (events.length > 0) this.observeEvents();
    // The checkpoint at tick 1 saves a seek from loading every mod again.
    if (tick % TICKS_PER_CHECKPOINT === 1) this.checkpoint();
  }

  private observeEvents(): void {
    const { tick, events } = this.match;
    const isMarked = (seat: number): boolean => seat === (this.seat ?? seat);
    this.tally.observe(events);
    const launch = events.some((event) => event.type === "fired" && isMarked(event.shot.seat));
    const hit = events.some((event) => event.type === "ended" && isMarked(event.rocket.seat) && isHit(event));
    if (events.some(({ type }) => type === "killed")) this.kills.push(...killsIn(effectsOf(this.match), tick));
    if (launch) this.marks.push({ type: "launch", tick });
    if (hit) this.marks.push({ type: "hit", tick });
  }

  private checkpoint(): void {
    const { checkpoints, match } = this;
    checkpoints.push({ snapshot: saveMatch(match), tally: this.tally.copy() });
    const isTooOld = (): boolean => (checkpoints[1]?.snapshot.tick ?? match.tick) < match.tick - HISTORY_TICKS;
    while (isTooOld()) this.dropOldest();
    this.isShortened = false;
    // Two are always kept, or each new checkpoint would leave nothing to go back to.
    while (checkpoints.length > 2 && this.bytes > MAX_HISTORY_BYTES) {
      this.dropOldest();
      this.isShortened = true;
    }
  }

  private dropOldest(): void {
    const { base } = this;
    this.checkpoints.shift();
    this.steps.splice(0, this.base - base);
    this.marks = this.marks.filter(({ tick }) => tick > this.base);
    this.kills = this.kills.filter(({ tick }) => tick > this.base - KILL_FEED_TICKS);
  }

  private checkpointBefore(tick: number): Checkpoint {
    return this.checkpoints.findLast(({ snapshot }) => snapshot.tick < tick) ?? (this.checkpoints[0] as Checkpoint);
  }

  /** The tick of the match that `restoreBefore` would return. */
  checkpointTickBefore(tick: number): number {
    return this.checkpointBefore(tick).snapshot.tick;
  }

  /** Returns a copy of the match at some tick before this one, for `step` to bring forward. The caller closes it. */
  restoreBefore(tick: number, onLog?: (line: LogLine) => void): Match {
    return restoreMatch(this.engine, this.checkpointBefore(tick).snapshot, onLog);
  }

  /** The inputs of the step from this tick. */
  inputsAt(tick: number): readonly MatchInput[] {
    return this.steps[tick - this.base]?.inputs ?? NO_INPUTS;
  }

  /** Whether a copy of the match is where the match itself was at that tick. */
  agreesWith(copy: Match): boolean {
    return this.steps[copy.tick - 1 - this.base]?.hash === copy.runningHash.toWord();
  }

  /** The tick at which the mod was last loaded before this one, if the history has that. */
  lastLoadOf(id: string, before: number): number | undefined {
    const isLoad = (input: MatchInput): boolean => input.type === "load" && input.mod.source.id === id;
    const index = this.steps.slice(0, before - this.base).findLastIndex(({ inputs }) => inputs.some(isLoad));
    return index < 0 ? undefined : this.base + index;
  }

  /** The rockets' positions after `from` and up to `to`. By default, enough to draw their trails at `to`. */
  trailsUpTo(to: number, from = to - TRAIL_TICKS): TrailFrame[] {
    return this.steps.slice(Math.max(0, from - this.base), to - this.base).flatMap(({ trail }) => trail ?? []);
  }

  /** Forgets all that came after this tick. `match` is then a new match at that tick, and the caller closes the old. */
  truncate(tick: number, onLog: (line: LogLine) => void): void {
    let isReplaying = true;
    const match = this.restoreBefore(tick, (line) => isReplaying || onLog(line));
    this.tally = this.checkpointBefore(tick).tally.copy();
    while (match.tick < tick) {
      match.step(this.inputsAt(match.tick));
      this.tally.observe(match.events);
    }
    isReplaying = false;
    this.match = match;
    this.steps.length = tick - this.base;
    this.inputs = [];
    this.checkpoints = this.checkpoints.filter(({ snapshot }) => snapshot.tick <= tick);
    this.marks = this.marks.filter((mark) => (isOfInput(mark) ? mark.tick < tick : mark.tick <= tick));
    this.kills = this.kills.filter((kill) => kill.tick <= tick);
  }
}
