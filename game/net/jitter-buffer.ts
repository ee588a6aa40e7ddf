import { TICKS_PER_MESSAGE } from "./protocol.ts";

const WINDOW_TICKS = 100;
/** The one that is due, and one in hand. */
const LEAST_WAITING = 2;
/** A longer queue is from a stall and not from jitter, and is worked off at once. */
export const MOST_WAITING = 40;

/**
 * Paces a queue that fills in uneven bursts and empties by one a tick. A late burst leaves the queue longer
 * from then on, which is the cushion for the next. What a whole second has not needed is given up again.
 */
export class JitterBuffer {
  private shortest = Number.POSITIVE_INFINITY;
  private ticks = 0;
  private surplus = 0;

  /** Call once a tick. Returns how many to take. */
  due(waiting: number): number {
    if (waiting > MOST_WAITING) {
      this.shortest = this.surplus = 0;
      return waiting - TICKS_PER_MESSAGE;
    }
    this.shortest = Math.min(this.shortest, waiting);
    if (++this.ticks % WINDOW_TICKS === 0) {
      this.surplus = Math.ceil((this.shortest - LEAST_WAITING) / 2);
      this.shortest = Number.POSITIVE_INFINITY;
    }
    return Math.min(waiting, this.surplus-- > 0 ? 2 : 1);
  }
}
