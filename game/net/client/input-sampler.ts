import { NO_INPUT, type PlayerInput, packButtons } from "../../sim/setup.ts";
import { type InputFrame, NO_INPUT_FRAME, toInputFrame } from "../input-frame.ts";
import { TICKS_PER_MESSAGE } from "../protocol.ts";

/** Samples the controls into one input frame a tick, and keeps the frames that the host has not yet acknowledged. */
export class InputSampler {
  /** The controls as they are now. */
  input: PlayerInput = NO_INPUT;
  readonly unacked: InputFrame[] = [];
  private frameCount = 0;
  private last = NO_INPUT_FRAME;
  /** The buttons that have gone down since the last frame, if only for an instant. */
  private pressed = 0;

  set(input: PlayerInput): void {
    this.pressed |= packButtons(input) & ~packButtons(this.input);
    this.input = input;
  }

  /** A moving crosshair would be most of the traffic, so the aim is sampled only once a message, and on each press. */
  sample(modIds: readonly string[]): InputFrame {
    const frame = toInputFrame(this.input, modIds);
    const { aimX, aimY } = this.pressed !== 0 || this.frameCount % TICKS_PER_MESSAGE === 0 ? frame : this.last;
    this.last = { ...frame, aimX, aimY, buttons: frame.buttons | this.pressed };
    this.pressed = 0;
    this.frameCount++;
    this.unacked.push(this.last);
    return this.last;
  }

  /** Call this in place of `sample` while the page has no player, so that a click made then does not fire later. */
  forgetPresses(): void {
    this.pressed = 0;
  }

  /** @param acked How many input frames the host has acknowledged on this connection. */
  acknowledge(acked: number): void {
    this.unacked.splice(0, this.unacked.length - (this.frameCount - acked));
  }

  restart(): void {
    this.frameCount = this.unacked.length = 0;
  }
}
