import { type InputFrame, NO_INPUT_FRAME, PILOT_BIT } from "../input-frame.ts";
import { JitterBuffer } from "../jitter-buffer.ts";

/** After this many ticks with no input frame, the guest's player stops running and firing, unless a pilot drives it. */
const TIMEOUT_TICKS = 30;

/** One guest's input frames. The match never waits for a frame, and uses only one a tick however many arrive. */
export class InputQueue {
  /** How many input frames have been consumed. Each tick acknowledges this count to the guest. */
  acked = 0;
  private readonly frames: InputFrame[] = [];
  private readonly jitterBuffer = new JitterBuffer();
  private last = NO_INPUT_FRAME;
  private starvedTicks = 0;

  push(frames: readonly InputFrame[]): void {
    this.frames.push(...frames);
  }

  /** Returns this tick's frame. The buttons of any skipped frames are merged into it, so that no click is lost. */
  next(): InputFrame {
    const taken = this.frames.splice(0, this.jitterBuffer.takeCount(this.frames.length));
    this.acked += taken.length;
    this.starvedTicks = taken.length > 0 ? 0 : this.starvedTicks + 1;
    this.last = taken.at(-1) ?? this.last;
    const { last } = this;
    if (this.starvedTicks > TIMEOUT_TICKS) return { ...last, moveX: 0, moveY: 0, buttons: last.buttons & PILOT_BIT };
    // Who drives is not a click. Merged in, it would swallow the shot that took the controls back.
    return { ...last, buttons: taken.reduce((all, { buttons }) => all | (buttons & ~PILOT_BIT), last.buttons) };
  }
}
