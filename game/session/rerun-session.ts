/** A replay that is being run again from its input log, so that its rockets and pilots can be inspected and traced. */

import { clamp, compileMod, InputError, type ModReport } from "#runtime";
import type { Replay } from "../replay/format.ts";
import { readInputLog, verifyReplay } from "../replay/verify.ts";
import { Match } from "../sim/match.ts";
import type { MatchInput, MatchSetup } from "../sim/setup.ts";
import type { Arena, SessionFrame, ViewOptions } from "./frame.ts";
import { idleReport } from "./idle-report.ts";
import { arenaOf, frameOf } from "./match-frame.ts";
import type { ReplaySession } from "./replay-session.ts";
import { LOCAL_CAPABILITIES, type Session, type SessionContext } from "./session.ts";
import { Timeline } from "./timeline.ts";

const REFUSALS = {
  "rules changed": "This replay was recorded under other rules, so it can be watched but not looked into.",
  differs: "This replay does not verify: its inputs do not give its flights. It can be watched but not looked into.",
};

export class RerunSession implements Session {
  readonly can = { ...LOCAL_CAPABILITIES, seek: true, refly: false, saveReplay: false };
  arena: Arena;
  timeline: Timeline;
  /** The seat that a person played, which the viewer can take over. */
  readonly seat: number | null;
  private readonly setup: MatchSetup;
  private readonly inputs: ReadonlyMap<number, MatchInput[]>;
  private readonly replay: Replay;

  /** Throws unless the replay verifies. */
  constructor(
    private readonly context: SessionContext,
    watched: ReplaySession,
  ) {
    const { replay } = watched;
    let { result } = watched.arena.mode;
    const verdict = verifyReplay(context.engine, replay, compileMod, (found) => {
      // A replay that stores no result may lack the mod that faulted, and its duel then only seems to be unfinished.
      if (found.ending !== "unfinished" || result.ending !== "fault") result = { ...found, isFromTracks: false };
    });
    if (verdict.result !== "verified") throw new InputError(REFUSALS[verdict.result]);
    this.replay = replay;
    ({ setup: this.setup, inputs: this.inputs } = readInputLog(replay, compileMod));
    const seat = this.setup.seats.findIndex(({ control }) => control.type === "input");
    // People come and go only in a hosted match. In a local one, a seat changes when its mod gains or loses a pilot.
    const movesPerson = (input: MatchInput): boolean =>
      input.type === "seat" &&
      [input.setup, this.setup.seats[input.seat]].some((each) => each?.control.type === "input");
    this.seat = seat < 0 || [...this.inputs.values()].some((inputs) => inputs.some(movesPerson)) ? null : seat;
    this.timeline = this.start();
    const mode = { ...watched.arena.mode, result, isRerun: true, hasPlayer: this.seat !== null };
    this.arena = { ...arenaOf(this.match, null), area: watched.arena.area, seats: watched.arena.seats, mode };
  }

  private start(): Timeline {
    const { engine, output } = this.context;
    return new Timeline(engine, new Match(engine, this.setup, output.log), this.seat, output);
  }

  get match(): Match {
    return this.timeline.shown;
  }

  private step(): void {
    const { present } = this.timeline;
    present.step(this.inputs.get(present.tick));
    this.timeline.observe();
  }

  tick(): void {
    if (this.timeline.isRewound) this.timeline.stepPast();
    else if (this.match.tick < this.replay.film.ticks) this.step();
    else return;
    this.context.output.sendFrame();
  }

  /** Brings the tick within the timeline's history, which for an early one means starting again. */
  seek(wanted: number): void {
    const tick = clamp(Math.round(wanted), 1, this.replay.film.ticks);
    if (tick < this.timeline.state.start) {
      this.timeline.close();
      this.timeline = this.start();
      this.arena = { ...this.arena };
    }
    if (tick > this.timeline.present.tick) this.timeline.returnToPresent();
    while (this.timeline.present.tick < tick) this.step();
  }

  frame(view: ViewOptions): SessionFrame {
    return frameOf(this.match, null, view);
  }

  /** The mod bar and the editor go on showing the viewer's own mods. */
  modReports(): ModReport[] {
    return this.context.registry.reports().map(idleReport);
  }

  close(): void {
    this.timeline.close();
  }
}
