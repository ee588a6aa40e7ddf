import { TICKS_PER_MESSAGE } from "./protocol.ts";

const WINDOW_TICKS = 100;
/** The queue length to aim for: the item that is due, and one spare. */
const TARGET_WAITING = 2;
/** A longer queue comes from a stall and not from jitter, so it is drained at once. */
export const MAX_QUEUE_LENGTH = 40;

/**
 * An adaptive jitter buffer. It paces a queue that fills in uneven bursts and drains by one item a tick. A late burst
 * leaves the queue longer from then on, which absorbs the next delay. Slack that goes unused for a whole second is
 * drained again, to cut latency.
 */
export class JitterBuffer {
  private minWaiting = Number.POSITIVE_INFINITY;
  private ticks = 0;
  private surplus = 0;

  /** Call once a tick, with the queue's length. Returns how many items to take from the queue. */
  takeCount(waiting: number): number {
    if (waiting > MAX_QUEUE_LENGTH) {
      this.minWaiting = this.surplus = 0;
      return waiting - TICKS_PER_MESSAGE;
    }
    this.minWaiting = Math.min(this.minWaiting, waiting);
    if (++this.ticks % WINDOW_TICKS === 0) {
      this.surplus = Math.ceil((this.minWaiting - TARGET_WAITING) / 2);
      this.minWaiting = Number.POSITIVE_INFINITY;
    }
    return Math.min(waiting, this.surplus-- > 0 ? 2 : 1);
  }
}
