import type { TimelineState } from "../../session/frame.ts";
import { toTicks } from "../../sim/rules.ts";
import { playback } from "./playback.ts";
import { makeReactive } from "./reactive.ts";
import { session } from "./session.ts";

/** The first tick that shows the result of the hooks that ran at this match time. */
export const tickAfterHooks = (seconds: number): number => toTicks(seconds) + 1;

/** Going back in a local match or a range. */
class RewindStore {
  timeline: (TimelineState & { readonly isPlayingRecorded: boolean }) | undefined;
  /** The paths that rockets took before the past was changed, each a flat array of x, y pairs. */
  ghosts: readonly number[][] = [];
  private ghostsTick = 0;
  private wanted: number | undefined;
  private isSeeking = false;

  constructor() {
    makeReactive(this, "timeline");
    session.on("timeline", ({ timeline }) => {
      this.timeline = timeline;
    });
    session.on("arena", () => {
      this.timeline = undefined;
      this.ghosts = [];
    });
    session.on("branched", ({ ghosts, tick }) => {
      // A second try from the same tick is still compared with the original flight.
      if (tick !== this.ghostsTick || this.ghosts.length === 0) this.ghosts = ghosts;
      this.ghostsTick = tick;
      playback.setPaused(false);
    });
  }

  /** Pauses at a tick, unless in a replay. A drag asks for more seeks than can be made, so only the latest waits. */
  async seek(tick: number): Promise<void> {
    this.wanted = tick;
    if (!playback.isPaused && !session.can.seek) playback.setPaused(true);
    if (this.isSeeking) return;
    this.isSeeking = true;
    for (let next: number | undefined = tick; next !== undefined; next = this.wanted) {
      this.wanted = undefined;
      await session.runner.seek(next);
    }
    this.isSeeking = false;
  }

  /** Shows the result of the hooks that ran at this match time. Returns false if the history does not reach it. */
  goToTime(seconds: number): boolean {
    const tick = tickAfterHooks(seconds);
    const isKept = this.timeline !== undefined && tick >= this.timeline.start;
    if (!isKept) return false;
    playback.setPaused(true);
    void this.seek(tick);
    return true;
  }

  hideGhosts(): void {
    this.ghosts = [];
  }
}

export const rewind = new RewindStore();
