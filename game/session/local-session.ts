/** A match that is being played now, and recorded in case the player wants to keep it. */

import type { LogLine } from "../../runtime/diagnostics/fault-log.ts";
import type { Engine } from "../../runtime/quickjs/instance-pool.ts";
import { ShotRecorder } from "../lab/shot-recorder.ts";
import { ReplayRecorder } from "../replay/recorder.ts";
import { Match } from "../sim/match.ts";
import { ModTally } from "../sim/scoring.ts";
import type { MatchSetup } from "../sim/setup.ts";
import type { Arena } from "./frame.ts";
import { arenaOf, pictureOf } from "./match-frame.ts";
import type { Gaze, Picture, Show } from "./session.ts";

export class LiveMatch implements Show {
  readonly match: Match;
  readonly arena: Arena;
  readonly recorder: ReplayRecorder;
  readonly tally = new ModTally();
  readonly shots: ShotRecorder | undefined;

  /** @param you The seat that this page plays, if it plays one. */
  constructor(engine: Engine, setup: MatchSetup, you: number | null, onLog: (line: LogLine) => void) {
    this.match = new Match(engine, setup, onLog);
    this.arena = arenaOf(this.match, you);
    this.recorder = new ReplayRecorder(this.match);
    this.shots = you === null ? undefined : new ShotRecorder(this.match, you);
  }

  step(): void {
    this.match.step();
    this.observe();
  }

  observe(): void {
    this.recorder.observe();
    this.shots?.observe();
    this.tally.observe(this.match.news);
  }

  picture(gaze: Gaze): Picture {
    return pictureOf(this.match, this.arena.you, gaze);
  }
}
