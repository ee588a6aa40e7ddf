/** Shows a match at any tick of its history, and goes on from there if asked. Looking is done in a copy of the match. */

import { clamp, type Engine, type LogLine, type ModReport } from "#runtime";
import { ReplayRecorder } from "../replay/recorder.ts";
import type { Match } from "../sim/match.ts";
import type { MatchInput } from "../sim/setup.ts";
import {
  isPilotId,
  type Kill,
  ROCKET,
  type Telemetry,
  type TimelineState,
  TRAIL_TICKS,
  type TrailFrame,
} from "./frame.ts";
import { History } from "./history.ts";
import { findSubject, telemetryOf } from "./telemetry.ts";
import type { SubjectTrace, TickTrace } from "./trace.ts";

export type TimelineEvent =
  /** The next frame does not follow the last. These are the trails, kills and followed subject's telemetry up to it. */
  | {
      readonly type: "seeked";
      readonly tick: number;
      readonly trails: readonly TrailFrame[];
      readonly kills: readonly Kill[];
      readonly telemetry: readonly Telemetry[];
    }
  /** The match goes on from an earlier tick. `ghosts` are the paths that rockets took from there before. */
  | { readonly type: "branched"; readonly tick: number; readonly ghosts: readonly number[][] };

interface TimelineOutput {
  emit(event: TimelineEvent): void;
  readonly log: (line: LogLine) => void;
}

const MAX_MARKS = 300;
const MAX_GHOSTS = 64;

/** Each rocket's path, as a flat array of x, y pairs. With a seat, only that seat's rockets. */
function pathsIn(frames: readonly TrailFrame[], seat: number | null): number[][] {
  const paths = new Map<number, number[]>();
  for (const { rockets, blasts } of frames) {
    for (let row = 0; row < rockets.length; row += ROCKET.length) {
      const [id = 0, x = 0, y = 0, owner] = [ROCKET.id, ROCKET.x, ROCKET.y, ROCKET.seat].map((at) => rockets[row + at]);
      if (!paths.has(id) && paths.size < MAX_GHOSTS && owner === (seat ?? owner)) paths.set(id, []);
      paths.get(id)?.push(x, y);
    }
    for (const { rocket, x, y } of blasts) paths.get(rocket)?.push(x, y);
  }
  return [...paths.values()];
}

export class Timeline {
  readonly history: History;
  readonly recorder: ReplayRecorder;
  /** Whether the match has ever gone on from an earlier tick. */
  hasBranched = false;
  /** The copy that is shown while the timeline is rewound. */
  private past: Match | undefined;
  private trace: SubjectTrace | undefined;

  /** The match must not have begun. @param seat The player's, if there is one. */
  constructor(
    engine: Engine,
    match: Match,
    private readonly seat: number | null,
    private readonly output: TimelineOutput,
  ) {
    this.history = new History(engine, match, seat);
    this.recorder = new ReplayRecorder(match);
    this.listen();
  }

  private listen(): void {
    this.present.mods.warnOfNaN();
    this.present.onInput = (input): void => {
      this.recorder.record(input);
      this.history.record(input);
    };
  }

  get present(): Match {
    return this.history.match;
  }

  get shown(): Match {
    return this.past ?? this.present;
  }

  get isRewound(): boolean {
    return this.past !== undefined;
  }

  get state(): TimelineState {
    const { start, marks, isShortened } = this.history;
    return { start, end: this.present.tick, marks: marks.slice(-MAX_MARKS), isShortened, isRewound: this.isRewound };
  }

  /** A mod's code, params and faults are the present's, since a change starts from those. Its meters are the shown tick's. */
  reportOn(id: string): ModReport | undefined {
    const report = this.present.mods.mod(id);
    if (!report || !this.past) return report;
    const { usage, rockets, pilots, memoryBytes } = this.past.mods.mod(id) ?? { ...report, rockets: 0, pilots: 0 };
    return { ...report, usage, rockets, pilots, memoryBytes };
  }

  /** Call after each step of the present match. */
  observe(): void {
    this.recorder.observe();
    this.history.observe();
  }

  /** Plays one tick of the past. The last one returns to the present. */
  stepPast(): void {
    if (this.past) this.moveTo(this.past.tick + 1, 0);
  }

  returnToPresent(): void {
    this.past?.close();
    this.past = undefined;
  }

  /**
   * Brings a copy to the tick, and returns the followed subject's telemetry on the way. Drawing is on in the copy, so that
   * a subject that nobody was following has its drawings and plots. If that changes the flight, as it can in a mod with
   * no ops to spare, the copy is made again exactly as recorded.
   */
  private replay(tick: number, from: number, followed: number, forcesDrawing = true): Telemetry[] {
    const { history } = this;
    const canGoOn =
      forcesDrawing && this.past && this.past.tick < from && this.past.tick >= history.checkpointTickBefore(from);
    if (!canGoOn) this.returnToPresent();
    const past = this.past ?? history.restoreBefore(from);
    const telemetry: Telemetry[] = [];
    this.past = past;
    while (past.tick < tick) {
      const inputs = history.inputsAt(past.tick);
      past.step(
        forcesDrawing && this.wantsDrawing(followed) ? [...inputs, { type: "drawing", enabled: true }] : inputs,
      );
      const reading = telemetryOf(past, followed);
      if (reading) telemetry.push(reading);
    }
    return !forcesDrawing || history.agreesWith(past) ? telemetry : this.replay(tick, from, followed, false);
  }

  private wantsDrawing(followed: number): boolean {
    return followed !== 0 || this.present.mods.isDrawing;
  }

  private moveTo(tick: number, followed: number): Telemetry[] {
    const first = followed && this.graphsStartOf(followed, tick);
    const isPresent = tick >= this.present.tick;
    const telemetry = isPresent && !first ? [] : this.replay(tick, Math.min(tick, first || tick), followed);
    if (isPresent) this.returnToPresent();
    return telemetry;
  }

  /**
   * The tick that a subject's graphs start from. For a rocket that is about its launch, or 0 if the history does not have
   * it by this tick. A pilot may be as old as the match, so it gets only the last few seconds.
   */
  private graphsStartOf(id: number, tick: number): number {
    if (isPilotId(id)) return Math.max(this.history.start, tick - TRAIL_TICKS);
    const has = ({ rockets }: TrailFrame): boolean =>
      rockets.some((value, at) => at % ROCKET.length === ROCKET.id && value === id);
    const first = this.history.trailsUpTo(tick, 0).find(has)?.tick;
    return first === undefined ? 0 : Math.max(this.history.start, first - 4);
  }

  /** The page builds trails and graphs from the frames that it has seen, so it is sent what it has missed. */
  seek(wanted: number, followed: number): void {
    const tick = clamp(Math.round(wanted), this.history.start, this.present.tick);
    const telemetry = this.moveTo(tick, followed);
    const kills = this.history.kills.filter((kill) => kill.tick < tick);
    this.output.emit({ type: "seeked", tick, trails: this.history.trailsUpTo(tick - 1), kills, telemetry });
  }

  /**
   * Makes the tick that is shown the present, in a new match. The caller closes the old one.
   * @returns The inputs that came after it, keyed by tick.
   */
  branch(): Map<number, readonly MatchInput[]> {
    const { history } = this;
    const [tick, end] = [this.shown.tick, this.present.tick];
    const future = new Map(
      Array.from({ length: end - tick }, (_, step) => [tick + step, history.inputsAt(tick + step)]),
    );
    const ghosts = pathsIn(history.trailsUpTo(end, tick - 1), this.seat);
    this.returnToPresent();
    this.closeTrace();
    history.truncate(tick, this.output.log);
    this.recorder.truncate(this.present, history.tally);
    this.listen();
    this.hasBranched = true;
    this.output.emit({ type: "branched", tick, ghosts });
    return future;
  }

  /** What the subject's hooks did in the step to the tick that is shown. The loader is fetched on first use. */
  async traceOf(id: number): Promise<TickTrace | undefined> {
    const { SubjectTrace } = await import("./trace.ts");
    const { shown, history } = this;
    const subject =
      findSubject(shown, id) ??
      shown.events.flatMap((event) => (event.type === "ended" ? event.rocket : [])).find((ended) => ended.id === id);
    if (!subject) return undefined;
    if (!this.trace?.covers(subject, shown.tick)) {
      this.closeTrace();
      this.trace = new SubjectTrace(history, subject, shown.tick);
    }
    return this.trace?.at(shown.tick);
  }

  private closeTrace(): void {
    this.trace?.close();
    this.trace = undefined;
  }

  close(): void {
    this.returnToPresent();
    this.closeTrace();
    this.present.close();
  }
}
