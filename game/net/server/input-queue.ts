import { type InputFrame, NO_INPUT_FRAME } from "../input-frame.ts";
import { JitterBuffer } from "../jitter-buffer.ts";

/** Someone who has been silent for this long stops running and firing. */
const TIMEOUT_TICKS = 30;

/** One guest's input. The match never waits for it, and takes one row a tick however many are sent. */
export class InputQueue {
  /** How many rows have been used. */
  acked = 0;
  private readonly frames: InputFrame[] = [];
  private readonly jitterBuffer = new JitterBuffer();
  private last = NO_INPUT_FRAME;
  private starvedTicks = 0;

  push(frames: readonly InputFrame[]): void {
    this.frames.push(...frames);
  }

  /** Rows that have to be skipped still count for their buttons, so that no click is lost. */
  next(): InputFrame {
    const taken = this.frames.splice(0, this.jitterBuffer.due(this.frames.length));
    this.acked += taken.length;
    this.starvedTicks = taken.length > 0 ? 0 : this.starvedTicks + 1;
    this.last = taken.at(-1) ?? this.last;
    if (this.starvedTicks > TIMEOUT_TICKS) return { ...this.last, moveX: 0, moveY: 0, buttons: 0 };
    return { ...this.last, buttons: taken.reduce((all, { buttons }) => all | buttons, this.last.buttons) };
  }
}
