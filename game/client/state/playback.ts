import { following } from "./following.ts";
import { notice } from "./notice.ts";
import { makeReactive } from "./reactive.ts";
import { session } from "./session.ts";

export const SPEEDS: readonly number[] = [0.1, 0.25, 0.5, 1];
const REPLAY_SPEEDS = [...SPEEDS, 2, 4, 8];

/** Pausing, speed and stepping, and switching from one session to another. */
class PlaybackStore {
  speed = 1;
  isPaused = false;
  /** Until the player begins a match, the only one is the backdrop. */
  isMatchBegun = false;
  private isAway = false;
  /** The pace at which the player left their match for a range or a replay. */
  private matchPace = { speed: 1, isPaused: false };
  /** What is to be opened when the mods arrive, or undefined once they have. */
  private awaitingMods: (() => void)[] | undefined = [];

  constructor() {
    makeReactive(this, "speed", "isPaused", "isMatchBegun");
    void session.modsArrived.then(() => {
      const openers = this.awaitingMods ?? [];
      this.awaitingMods = undefined;
      for (const open of openers) open();
    });
  }

  /** Whether the match on screen is only the bots' match that plays behind the main menu (attract mode). */
  get isBackdrop(): boolean {
    return !this.isMatchBegun && (session.arena?.mode.type ?? "match") === "match";
  }

  get isAwaitingMods(): boolean {
    return this.awaitingMods !== undefined;
  }

  /** Calls `open` once the mods have arrived, unless the player has opened another session by then. */
  openWithMods(open: () => void): void {
    if (this.awaitingMods) this.awaitingMods.push(open);
    else open();
  }

  sendSpeed(): void {
    void session.runner.setSpeed(this.isPaused || this.isAway ? 0 : this.speed);
  }

  /** Suspends the match while the tab is hidden or a dialog is open. `isPaused`, the player's own pause, is kept. */
  setAway(isAway: boolean): void {
    if (isAway === this.isAway) return;
    this.isAway = isAway;
    this.sendSpeed();
  }

  setPaused(isPaused: boolean): void {
    if (session.can.controlTime) this.isPaused = isPaused;
    else notice.show("good", "A hosted match cannot be paused or slowed.");
    this.sendSpeed();
  }

  setSpeed(speed: number): void {
    if (session.can.controlTime) this.speed = speed;
    this.setPaused(false);
  }

  shiftSpeed(step: 1 | -1): void {
    const speeds = session.can.seek ? REPLAY_SPEEDS : SPEEDS;
    this.setSpeed(speeds[speeds.indexOf(this.speed) + step] ?? this.speed);
  }

  togglePause(): void {
    this.setPaused(!this.isPaused);
  }

  step(): void {
    this.setPaused(true);
    void session.runner.step();
  }

  /** Steps back one tick. Does nothing in a hosted match. */
  stepBack(): void {
    if (!session.can.controlTime) return;
    this.setPaused(true);
    void session.runner.seek((session.frame?.tick ?? 0) - 1);
  }

  /** Switches to another session, and resets the page state of the old one. `start` gives false if it cannot. */
  async open(start: (runner: typeof session.runner) => Promise<unknown>): Promise<void> {
    this.awaitingMods &&= [];
    const { speed, isPaused } = this;
    const wasInMatch = this.isMatchBegun && session.arena?.mode.type === "match";
    notice.clear("open");
    if ((await start(session.runner)) === false) return;
    if (wasInMatch) this.matchPace = { speed, isPaused };
    following.restart();
    this.setSpeed(1);
  }

  resumeMatch(): Promise<void> {
    // The pace is set first, so that a paused match does not run a tick.
    Object.assign(this, this.matchPace);
    this.sendSpeed();
    following.clear();
    return session.runner.resumeMatch();
  }
}

export const playback = new PlaybackStore();
