/** What a director tells the page as a match runs, and how often. */
import type { LogLine } from "../../runtime/diagnostics/fault-log.ts";
import type { ModReport } from "../../runtime/scheduler/report.ts";
import { findById } from "../../runtime/world/raycast.ts";
import type { Clock } from "../net/clock.ts";
import type { Match } from "../sim/match.ts";
import type { FromSim } from "./frame.ts";
import type { Gaze, Picture } from "./session.ts";

export type Post = (message: FromSim, transfer?: Transferable[]) => void;

const REPORT_EVERY_MS = 200;
const DRAWINGS_EVERY_MS = 15;

export class Reporter {
  /** The id of the rocket that the page is following, or 0. */
  followed = 0;
  private readonly post: Post;
  private readonly clock: Clock;
  private readonly logs: LogLine[] = [];
  private reportedAt = 0;
  private drawnAt = 0;

  constructor(post: Post, clock: Clock) {
    this.post = post;
    this.clock = clock;
  }

  readonly onLog = (line: LogLine): unknown => this.logs.push(line);

  get isReportDue(): boolean {
    return this.clock.isPaused || performance.now() - this.reportedAt >= REPORT_EVERY_MS;
  }

  postFrame(takePicture: (gaze: Gaze) => Picture): void {
    const { clock, followed } = this;
    const now = performance.now();
    const wantsDrawings = clock.isPaused || now - this.drawnAt >= DRAWINGS_EVERY_MS;
    if (wantsDrawings) this.drawnAt = now;
    const picture = takePicture({ followed, wantsDrawings });
    const frame = { ...picture, at: performance.timeOrigin + now, droppedTicks: clock.droppedTicks };
    this.post({ type: "frame", frame }, [frame.rockets.buffer]);
  }

  flushLogs(): void {
    if (this.logs.length > 0) this.post({ type: "logs", lines: this.logs.splice(0) });
  }

  /** @param shown The match that the followed rocket is in, if it can be looked into. */
  report(mods: readonly ModReport[], shown: Match | undefined): void {
    this.reportedAt = performance.now();
    this.flushLogs();
    this.post({ type: "mods", mods });
    const rocket = shown && findById(shown.rockets, this.followed);
    const inspection = rocket && shown.mods.inspect(rocket);
    if (inspection) this.post({ type: "inspection", inspection });
  }
}
