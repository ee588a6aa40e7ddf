/** Traces one rocket by flying a copy of the match again, so that the match itself never pays for tracing. */

import { type TracedFile, Tracer } from "#runtime";
import type { Match } from "../sim/match.ts";
import type { ArenaRocket } from "../sim/state.ts";
import type { History } from "./history.ts";

export interface TickTrace {
  readonly mod: string;
  /** Empty if none of the rocket's hooks ran in this tick. */
  readonly files: readonly TracedFile[];
  /** False if the traced copy has parted from the real flight, so that its values may not be the real ones. */
  readonly isExact: boolean;
}

export class RocketTrace {
  private readonly copy: Match;
  private readonly tracer: Tracer;
  private readonly ticks = new Map<number, TickTrace>();
  private readonly firstTick: number;

  constructor(
    private readonly history: History,
    private readonly rocket: ArenaRocket,
  ) {
    // Swapping in the instrumented code starts the module variables afresh. From the mod's own load, nothing is lost.
    const load = history.lastLoadOf(rocket.mod, rocket.launchTick + 1);
    this.copy = history.restoreBefore((load ?? rocket.launchTick) + 1);
    this.firstTick = this.copy.tick;
    this.tracer = new Tracer(rocket.id);
    this.copy.mods.trace(rocket.mod, this.tracer);
  }

  /** The copy can go forward only while the history still has the inputs for that. */
  covers(id: number, tick: number): boolean {
    return (
      id === this.rocket.id &&
      tick > this.firstTick &&
      (this.ticks.has(tick) || this.copy.tick + 1 >= this.history.start)
    );
  }

  at(tick: number): TickTrace | undefined {
    const { copy, history, rocket } = this;
    while (copy.tick < tick) {
      copy.step(history.inputsAt(copy.tick));
      if (copy.tick > rocket.launchTick)
        this.ticks.set(copy.tick, { mod: rocket.mod, files: this.tracer.take(), isExact: history.agreesWith(copy) });
    }
    return this.ticks.get(tick);
  }

  close(): void {
    this.copy.close();
  }
}
