import { TICKS_PER_SECOND } from "../sim/rules.ts";

const TICK_MS = 1000 / TICKS_PER_SECOND;
/** After a longer stall, such as a laptop's sleep, the missed ticks are dropped instead of being caught up. */
const MAX_CATCH_UP_MS = 500;
/** The clock yields to the event loop this often, so that slow ticks cannot starve input and saves. */
const MAX_BURST_MS = 30;

/** A fixed-timestep loop, which calls `tick` at the rate of real time. */
export class Clock {
  droppedTicks = 0;
  private interval = Number.POSITIVE_INFINITY;
  private nextTickAt = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly tick: () => void) {}

  get isPaused(): boolean {
    return this.interval === Number.POSITIVE_INFINITY;
  }

  /** A speed of 1 is real time, and 0 pauses the clock. */
  setSpeed(speed: number): void {
    clearTimeout(this.timer);
    this.interval = TICK_MS / speed;
    this.nextTickAt = performance.now();
    if (!this.isPaused) this.catchUp();
  }

  private catchUp(): void {
    const start = performance.now();
    if (start - this.nextTickAt > MAX_CATCH_UP_MS) {
      this.droppedTicks += Math.floor((start - this.nextTickAt) / this.interval);
      this.nextTickAt = start;
    }
    for (let now = start; now >= this.nextTickAt && now - start < MAX_BURST_MS; now = performance.now()) {
      this.nextTickAt += this.interval;
      this.tick();
    }
    if (!this.isPaused) this.timer = setTimeout(() => this.catchUp(), Math.ceil(this.nextTickAt - performance.now()));
  }
}
