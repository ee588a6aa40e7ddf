import { type Input, NO_INPUT, packButtons } from "../../sim/setup.ts";
import { NO_ROW, type Row, rowOf } from "../input-frame.ts";
import { TICKS_PER_MESSAGE } from "../protocol.ts";

/** Turns the controls, which change at any time, into a row a tick, and keeps those that the host has yet to use. */
export class Sampler {
  /** The controls as they are now. */
  input: Input = NO_INPUT;
  readonly unheard: Row[] = [];
  private made = 0;
  private last = NO_ROW;
  /** The buttons that have gone down since the last row, if only for an instant. */
  private pressed = 0;

  set(input: Input): void {
    this.pressed |= packButtons(input) & ~packButtons(this.input);
    this.input = input;
  }

  /** A moving crosshair would be most of the traffic, so it is sent once a message, and with each press. */
  sample(modIds: readonly string[]): Row {
    const row = rowOf(this.input, modIds);
    const { aimX, aimY } = this.pressed !== 0 || this.made % TICKS_PER_MESSAGE === 0 ? row : this.last;
    this.last = { ...row, aimX, aimY, buttons: row.buttons | this.pressed };
    this.pressed = 0;
    this.made++;
    this.unheard.push(this.last);
    return this.last;
  }

  /** In place of `sample` while there is no player, so that a click made then does not fire later. */
  forgetPresses(): void {
    this.pressed = 0;
  }

  /** @param heard How many rows the host has used on this connection. */
  confirm(heard: number): void {
    this.unheard.splice(0, this.unheard.length - (this.made - heard));
  }

  restart(): void {
    this.made = this.unheard.length = 0;
  }
}
