/** One tick of a player's input in whole numbers, which is how it travels. */
import { clamp } from "../../runtime/common/math.ts";
import { MAX_COORDINATE } from "../sim/map.ts";
import { type Input, packButtons, unpackButtons } from "../sim/setup.ts";

export interface Row {
  /** From -FULL_TILT to FULL_TILT. */
  readonly moveX: number;
  readonly moveY: number;
  readonly aimX: number;
  readonly aimY: number;
  readonly buttons: number;
  /** An index into the match's list of mod ids. */
  readonly mod: number;
}

export const FULL_TILT = 127;
/** A map can be twice `MAX_COORDINATE` wide, and start at it. */
export const FARTHEST_AIM = 4 * MAX_COORDINATE;
export const NO_ROW: Row = { moveX: 0, moveY: 0, aimX: 0, aimY: 0, buttons: 0, mod: 0 };

/** `| 0` turns NaN and -0 into 0. */
const whole = (value: number, most: number): number => Math.round(clamp(value, -most, most)) | 0;

export function rowOf(input: Input, modIds: readonly string[]): Row {
  return {
    moveX: whole(input.moveX * FULL_TILT, FULL_TILT),
    moveY: whole(input.moveY * FULL_TILT, FULL_TILT),
    aimX: whole(input.aimX, FARTHEST_AIM),
    aimY: whole(input.aimY, FARTHEST_AIM),
    buttons: packButtons(input),
    mod: Math.max(0, modIds.indexOf(input.mod)),
  };
}

export function inputOf({ moveX, moveY, aimX, aimY, buttons, mod }: Row, modIds: readonly string[]): Input {
  return {
    moveX: moveX / FULL_TILT,
    moveY: moveY / FULL_TILT,
    aimX,
    aimY,
    ...unpackButtons(buttons),
    mod: modIds[mod] ?? "",
  };
}

export function isSameRow(a: Row, b: Row): boolean {
  return (Object.keys(NO_ROW) as (keyof Row)[]).every((field) => a[field] === b[field]);
}
