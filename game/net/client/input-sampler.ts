import { NO_INPUT, type PlayerInput, packButtons } from "../../sim/setup.ts";
import { type InputFrame, NO_INPUT_FRAME, toInputFrame } from "../input-frame.ts";
import { TICKS_PER_MESSAGE } from "../protocol.ts";

/** Turns the controls, which change at any time, into a row a tick, and keeps those that the host has yet to use. */
export class InputSampler {
  /** The controls as they are now. */
  input: PlayerInput = NO_INPUT;
  readonly unacked: InputFrame[] = [];
  private made = 0;
  private last = NO_INPUT_FRAME;
  /** The buttons that have gone down since the last row, if only for an instant. */
  private pressed = 0;

  set(input: PlayerInput): void {
    this.pressed |= packButtons(input) & ~packButtons(this.input);
    this.input = input;
  }

  /** A moving crosshair would be most of the traffic, so it is sent once a message, and with each press. */
  sample(modIds: readonly string[]): InputFrame {
    const frame = toInputFrame(this.input, modIds);
    const { aimX, aimY } = this.pressed !== 0 || this.made % TICKS_PER_MESSAGE === 0 ? frame : this.last;
    this.last = { ...frame, aimX, aimY, buttons: frame.buttons | this.pressed };
    this.pressed = 0;
    this.made++;
    this.unacked.push(this.last);
    return this.last;
  }

  /** In place of `sample` while there is no player, so that a click made then does not fire later. */
  forgetPresses(): void {
    this.pressed = 0;
  }

  /** @param heard How many rows the host has used on this connection. */
  confirm(acked: number): void {
    this.unacked.splice(0, this.unacked.length - (this.made - acked));
  }

  restart(): void {
    this.made = this.unacked.length = 0;
  }
}
