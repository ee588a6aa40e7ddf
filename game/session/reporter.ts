import type { LogLine } from "#runtime";
import type { Clock } from "../net/clock.ts";
import type { Arena } from "./frame.ts";
import type { Emit, Session, SessionOutput } from "./session.ts";
import { findSubject } from "./telemetry.ts";

const REPORT_EVERY_MS = 200;
const DRAWINGS_EVERY_MS = 15;

/** Sends the page the current session's frames, logs and reports, each at its own rate. */
export class Reporter implements SessionOutput {
  session: Session | undefined;
  /** The id of the rocket or pilot that the page is following, or 0. */
  followed = 0;
  private readonly logs: LogLine[] = [];
  private sentArena: Arena | undefined;
  private reportedAt = 0;
  private drawingsSentAt = 0;

  constructor(
    readonly emit: Emit,
    private readonly clock: Clock,
  ) {}

  readonly log = (line: LogLine): unknown => this.logs.push(line);

  sendFrame(): void {
    const { clock, followed, session } = this;
    if (!session?.arena) return;
    if (this.sentArena !== session.arena) this.emit({ type: "arena", arena: session.arena, can: session.can });
    this.sentArena = session.arena;
    const now = performance.now();
    const wantsDrawings = clock.isPaused || now - this.drawingsSentAt >= DRAWINGS_EVERY_MS;
    if (wantsDrawings) this.drawingsSentAt = now;
    const timing = { at: performance.timeOrigin + now, droppedTicks: clock.droppedTicks };
    const frame = { ...session.frame({ followed, wantsDrawings }), ...timing };
    this.emit({ type: "frame", frame }, [frame.rockets.buffer]);
    this.sendLogs();
    if (now - this.reportedAt >= REPORT_EVERY_MS) this.sendReports();
  }

  private sendLogs(): void {
    if (this.logs.length > 0) this.emit({ type: "logs", lines: this.logs.splice(0) });
  }

  sendReports(): void {
    const { session } = this;
    if (!session?.arena) return;
    this.reportedAt = performance.now();
    this.sendLogs();
    const { timeline, isPlayingRecorded = false } = session;
    if (timeline) this.emit({ type: "timeline", timeline: { ...timeline.state, isPlayingRecorded } });
    this.emit({ type: "mods", mods: session.modReports() });
    const subject = session.match && findSubject(session.match, this.followed);
    const inspection = subject && session.match?.mods.inspect(subject);
    if (inspection) this.emit({ type: "inspection", inspection });
  }
}
