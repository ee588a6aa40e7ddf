/** A match is a pure function of its setup and of the events given to each tick. Both are plain JSON. */

import type { CompiledMod } from "../../runtime/loader/mod.ts";
import type { ParamValues } from "../../runtime/loader/params.ts";
import type { Point, Terrain } from "../../runtime/world/types.ts";
import type { Behaviour } from "./behaviours.ts";
import type { Rules } from "./rules.ts";

export const SKILLS = ["easy", "normal", "hard"] as const;
export type Skill = (typeof SKILLS)[number];

export type Control =
  | { readonly type: "input" }
  /** Nobody is in the seat, and it has no player in the arena. */
  | { readonly type: "vacant" }
  | Behaviour
  | { readonly type: "bot"; readonly skill: Skill; readonly mods: readonly string[] };

export interface SeatSetup {
  readonly name: string;
  readonly team: string;
  readonly control: Control;
  /** Default: a spawn point. */
  readonly position?: Readonly<Point> | undefined;
  readonly velocity?: Readonly<Point> | undefined;
  readonly health?: number | undefined;
}

export interface MatchSetup extends Terrain {
  readonly seed: number;
  readonly rules: Rules;
  /** With none, the dead stay dead. */
  readonly spawns: readonly Readonly<Point>[];
  readonly seats: readonly SeatSetup[];
  readonly pickups?: readonly Readonly<Point>[] | undefined;
  /** It ends when a team has this many frags, or after this many seconds. */
  readonly fragLimit?: number | undefined;
  readonly timeLimit?: number | undefined;
}

/** What a player is doing with the controls. It stands until the next. */
export interface Input {
  /** A length over 1 counts as 1. */
  readonly moveX: number;
  readonly moveY: number;
  /** The point under the crosshair. It is rounded to whole units, which keeps a recording small. */
  readonly aimX: number;
  readonly aimY: number;
  readonly fire: boolean;
  readonly dash: boolean;
  readonly gun: boolean;
  readonly mod: string;
}

export const BUTTONS = ["fire", "dash", "gun"] as const;
export type Button = (typeof BUTTONS)[number];

/** Replays store these, so they never change. */
const BUTTON_BITS: Record<Button, number> = { fire: 1, dash: 2, gun: 4 };
export const EVERY_BUTTON = 7;

export function packButtons(input: Input): number {
  return BUTTONS.reduce((bits, button) => bits | (input[button] ? BUTTON_BITS[button] : 0), 0);
}

export function unpackButtons(bits: number): Pick<Input, Button> {
  const isDown = (button: Button): boolean => (bits & BUTTON_BITS[button]) !== 0;
  return { fire: isDown("fire"), dash: isDown("dash"), gun: isDown("gun") };
}

export const NO_INPUT: Input = { moveX: 0, moveY: 0, aimX: 0, aimY: 0, fire: false, dash: false, gun: false, mod: "" };

export interface Shot {
  readonly seat: number;
  readonly mod: string;
  /** In radians. */
  readonly heading: number;
  readonly params?: ParamValues | undefined;
  /** Default: a point straight ahead. */
  readonly aim?: Readonly<Point> | undefined;
}

export type MatchEvent =
  | { readonly type: "input"; readonly seat: number; readonly input: Input }
  /** Fired whatever the player's own trigger is doing, as in a scenario. */
  | ({ readonly type: "shot" } & Shot)
  /** Someone else takes the seat. With the same team, they take over its player and its score too. */
  | { readonly type: "seat"; readonly seat: number; readonly setup: SeatSetup }
  | { readonly type: "load"; readonly mod: CompiledMod }
  | { readonly type: "unload"; readonly id: string }
  | { readonly type: "params"; readonly id: string; readonly values: ParamValues }
  | { readonly type: "drawing"; readonly enabled: boolean }
  | { readonly type: "ceasefire"; readonly enabled: boolean };
