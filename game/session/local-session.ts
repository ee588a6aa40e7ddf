import type { ModReport } from "#runtime";
import { ShotRecorder } from "../lab/shot-recorder.ts";
import { ReplayRecorder } from "../replay/recorder.ts";
import { Match } from "../sim/match.ts";
import { ModTally } from "../sim/scoring.ts";
import type { Entrant, MatchSetup, PlayerInput } from "../sim/setup.ts";
import type { Arena, SessionFrame } from "./frame.ts";
import { arenaOf, frameOf } from "./match-frame.ts";
import {
  LOCAL_CAPABILITIES,
  type Session,
  type SessionContext,
  type SessionOutput,
  type ViewOptions,
} from "./session.ts";

/** A match that runs in this page. It is recorded, so that the player can save a replay or re-fly a shot. */
export class LocalSession implements Session {
  readonly can = LOCAL_CAPABILITIES;
  readonly arena: Arena;
  readonly match: Match;
  readonly recorder: ReplayRecorder;
  private readonly output: SessionOutput;
  private readonly tally = new ModTally();
  private readonly shots: ShotRecorder | undefined;

  constructor({ engine, registry, output }: SessionContext, setup: MatchSetup) {
    const you = setup.seats.findIndex(({ control }) => control.type === "input");
    this.output = output;
    this.match = new Match(engine, setup, output.log);
    this.arena = arenaOf(this.match, you < 0 ? null : you);
    this.recorder = new ReplayRecorder(this.match);
    this.shots = you < 0 ? undefined : new ShotRecorder(this.match, you);
    registry.attach(this.match);
  }

  tick(): void {
    const { match, tally } = this;
    if (match.isOver) return;
    match.step();
    this.recorder.observe();
    this.shots?.observe();
    tally.observe(match.events);
    this.output.sendFrame();
    if (match.isOver) this.output.emit({ type: "over", mods: tally.report(), hash: match.hash });
  }

  frame(view: ViewOptions): SessionFrame {
    return frameOf(this.match, this.arena.you, view);
  }

  modReports(): ModReport[] {
    return this.match.mods.mods();
  }

  setInput(input: PlayerInput): void {
    if (this.arena.you !== null) this.match.apply({ type: "input", seat: this.arena.you, input });
  }

  requestRefly(after: Entrant): void {
    const shot = this.shots?.lastShot(after.mod.source.id);
    if (shot) this.output.emit({ type: "refly", request: { shot, after } }, [shot.ticks.buffer]);
  }

  close(): void {
    this.match.close();
  }
}
