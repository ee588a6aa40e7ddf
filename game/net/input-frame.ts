/** One tick of a player's input in whole numbers, which is how it travels. */

import { clamp, keysOf } from "#runtime";
import { MAX_COORDINATE } from "../sim/map.ts";
import { type PlayerInput, packButtons, unpackButtons } from "../sim/setup.ts";

export interface InputFrame {
  /** From -FULL_TILT to FULL_TILT. */
  readonly moveX: number;
  readonly moveY: number;
  readonly aimX: number;
  readonly aimY: number;
  readonly buttons: number;
  /** An index into the match's list of mod ids. */
  readonly mod: number;
}

export const MAX_AXIS = 127;
/** A map can be twice `MAX_COORDINATE` wide, and start at it. */
export const MAX_AIM = 4 * MAX_COORDINATE;
export const NO_INPUT_FRAME: InputFrame = { moveX: 0, moveY: 0, aimX: 0, aimY: 0, buttons: 0, mod: 0 };

/** `| 0` turns NaN and -0 into 0. */
const whole = (value: number, most: number): number => Math.round(clamp(value, -most, most)) | 0;

export function toInputFrame(input: PlayerInput, modIds: readonly string[]): InputFrame {
  return {
    moveX: whole(input.moveX * MAX_AXIS, MAX_AXIS),
    moveY: whole(input.moveY * MAX_AXIS, MAX_AXIS),
    aimX: whole(input.aimX, MAX_AIM),
    aimY: whole(input.aimY, MAX_AIM),
    buttons: packButtons(input),
    mod: Math.max(0, modIds.indexOf(input.mod)),
  };
}

export function fromInputFrame(frame: InputFrame, modIds: readonly string[]): PlayerInput {
  const { moveX, moveY, buttons, mod, ...aim } = frame;
  return {
    moveX: moveX / MAX_AXIS,
    moveY: moveY / MAX_AXIS,
    ...aim,
    ...unpackButtons(buttons),
    mod: modIds[mod] ?? "",
  };
}

export function isSameInputFrame(a: InputFrame, b: InputFrame): boolean {
  return keysOf(NO_INPUT_FRAME).every((field) => a[field] === b[field]);
}
