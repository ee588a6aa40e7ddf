/** Traces one rocket or pilot by flying a copy of the match again, so that the match itself never pays for tracing. */

import { type TracedFile, Tracer } from "#runtime";
import type { Match } from "../sim/match.ts";
import { toTicks } from "../sim/rules.ts";
import { HISTORY_TICKS, type History } from "./history.ts";
import { type ArenaSubject, isPilot } from "./telemetry.ts";

/** How far back a pilot's trace can be stepped before it has to be made again. */
const PILOT_TRACE_TICKS = toTicks(1);

export interface TickTrace {
  readonly mod: string;
  /** Empty if none of the subject's hooks ran in this tick. */
  readonly files: readonly TracedFile[];
  /** False if the traced copy has parted from the real flight, so that its values may not be the real ones. */
  readonly isExact: boolean;
}

export class SubjectTrace {
  private readonly copy: Match;
  private readonly tracer: Tracer;
  private readonly ticks = new Map<number, TickTrace>();
  /** The trace has the ticks after this one. */
  private readonly since: number;

  /** @param tick The first tick that is wanted. */
  constructor(
    private readonly history: History,
    private readonly subject: ArenaSubject,
    tick: number,
  ) {
    this.since = isPilot(subject) ? Math.max(history.start - 1, tick - PILOT_TRACE_TICKS) : subject.launchTick;
    // Swapping in the instrumented code starts the module variables afresh. From the mod's own load, nothing is lost.
    const load = history.lastLoadOf(subject.mod, this.since + 1);
    this.copy = history.restoreBefore((load ?? this.since) + 1);
    this.tracer = new Tracer(subject.id);
    this.copy.mods.trace(subject.mod, this.tracer);
  }

  /** The copy can go forward only while the history still has the inputs for that. */
  covers({ id, mod }: ArenaSubject, tick: number): boolean {
    const { subject, copy } = this;
    const canReach = tick > copy.tick && copy.tick + 1 >= this.history.start;
    return id === subject.id && mod === subject.mod && (this.ticks.has(tick) || canReach);
  }

  at(tick: number): TickTrace | undefined {
    const { copy, history, ticks } = this;
    while (copy.tick < tick) {
      copy.step(history.inputsAt(copy.tick));
      const files = this.tracer.take();
      if (copy.tick > this.since)
        ticks.set(copy.tick, { mod: this.subject.mod, files, isExact: history.agreesWith(copy) });
      ticks.delete(copy.tick - HISTORY_TICKS);
    }
    return ticks.get(tick);
  }

  close(): void {
    this.copy.close();
  }
}
