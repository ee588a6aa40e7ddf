/** Traces one rocket or pilot by flying a copy of the match again, so that the match itself never pays for tracing. */

import { type TracedFile, Tracer } from "#runtime";
import type { Match } from "../sim/match.ts";
import { HISTORY_TICKS, type History } from "./history.ts";
import { type ArenaSubject, isPilot } from "./telemetry.ts";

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

  /** @param tick The first tick that is wanted. */
  constructor(
    private readonly history: History,
    private readonly subject: ArenaSubject,
    tick: number,
  ) {
    const since = isPilot(subject) ? tick - 1 : subject.launchTick;
    // Swapping in the instrumented code starts the module variables afresh. From the mod's own load, nothing is lost.
    const load = history.lastLoadOf(subject.mod, since + 1);
    this.copy = history.restoreBefore((load ?? since) + 1);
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
      ticks.set(copy.tick, { mod: this.subject.mod, files: this.tracer.take(), isExact: history.agreesWith(copy) });
      ticks.delete(copy.tick - HISTORY_TICKS);
    }
    return ticks.get(tick);
  }

  close(): void {
    this.copy.close();
  }
}
