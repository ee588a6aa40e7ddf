/** An input frame is one tick of a player's input, quantised to integers for the network. */

import { clamp, keysOf } from "#runtime";
import { MAX_COORDINATE } from "../sim/map.ts";
import { BUTTONS, type PlayerInput, packButtons, unpackButtons } from "../sim/setup.ts";

export interface InputFrame {
  /** `moveX` and `moveY` range from -MAX_AXIS to MAX_AXIS. */
  readonly moveX: number;
  readonly moveY: number;
  readonly aimX: number;
  readonly aimY: number;
  readonly buttons: number;
  /** An index into the match's list of mod ids. */
  readonly mod: number;
}

export const MAX_AXIS = 127;
/** Covers every map: a map can start at `MAX_COORDINATE` and be twice `MAX_COORDINATE` wide. */
export const MAX_AIM = 4 * MAX_COORDINATE;
export const FIRE_BIT = 1 << BUTTONS.indexOf("fire");
export const PILOT_BIT = 1 << BUTTONS.indexOf("pilot");
export const NO_INPUT_FRAME: InputFrame = { moveX: 0, moveY: 0, aimX: 0, aimY: 0, buttons: 0, mod: 0 };

/** `| 0` turns NaN and -0 into 0. */
const quantise = (value: number, limit: number): number => Math.round(clamp(value, -limit, limit)) | 0;

export function toInputFrame(input: PlayerInput, modIds: readonly string[]): InputFrame {
  return {
    moveX: quantise(input.moveX * MAX_AXIS, MAX_AXIS),
    moveY: quantise(input.moveY * MAX_AXIS, MAX_AXIS),
    aimX: quantise(input.aimX, MAX_AIM),
    aimY: quantise(input.aimY, MAX_AIM),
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
