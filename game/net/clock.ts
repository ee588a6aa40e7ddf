import { TICKS_PER_SECOND } from "../sim/rules.ts";

const TICK_MS = 1000 / TICKS_PER_SECOND;
/** After a longer stall, such as a laptop's sleep, the match goes on from where it was in place of racing. */
const LONGEST_CATCH_UP_MS = 500;
/** Input and saves get a turn at least this often, however slow the ticks are. */
const LONGEST_BURST_MS = 30;

/** Calls `tick` in step with real time. */
export class Clock {
  droppedTicks = 0;
  private interval = Number.POSITIVE_INFINITY;
  private due = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly tick: () => void) {}

  get isPaused(): boolean {
    return this.interval === Number.POSITIVE_INFINITY;
  }

  /** 1 is real time, and 0 pauses. */
  setSpeed(speed: number): void {
    clearTimeout(this.timer);
    this.interval = TICK_MS / speed;
    this.due = performance.now();
    if (!this.isPaused) this.wake();
  }

  private wake(): void {
    const start = performance.now();
    if (start - this.due > LONGEST_CATCH_UP_MS) {
      this.droppedTicks += Math.floor((start - this.due) / this.interval);
      this.due = start;
    }
    for (let now = start; now >= this.due && now - start < LONGEST_BURST_MS; now = performance.now()) {
      this.due += this.interval;
      this.tick();
    }
    if (!this.isPaused) this.timer = setTimeout(() => this.wake(), Math.ceil(this.due - performance.now()));
  }
}
