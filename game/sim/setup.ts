/** A match is a pure function of its setup and of the inputs given to each tick. Both are plain JSON. */

import { type CompiledMod, type ParamValues, type Point, recordFrom, type Terrain } from "#runtime";
import type { Rules } from "./rules.ts";

export const SKILLS = ["easy", "normal", "hard"] as const;
export type Skill = (typeof SKILLS)[number];

/** How a scripted target moves. */
export type Behaviour =
  | { readonly type: "straight" }
  | { readonly type: "weave"; readonly amplitude: number; readonly period: number; readonly phase: number }
  | { readonly type: "circle"; readonly radius: number }
  | { readonly type: "break"; readonly range: number; readonly accel: number }
  | { readonly type: "waypoints"; readonly points: readonly Point[]; readonly speed: number; readonly loop: boolean };

export type Control =
  | { readonly type: "input" }
  /** Nobody is in the seat, and it has no player in the arena. */
  | { readonly type: "vacant" }
  | Behaviour
  | { readonly type: "bot"; readonly skill: Skill; readonly mods: readonly string[] }
  | PilotControl;

/** A mod's pilot. It fires the rockets of `weapon`, which by default is the same mod. */
export interface PilotControl {
  readonly type: "pilot";
  readonly mod: string;
  readonly weapon?: string | undefined;
  /** Laid over the mod's tuned values, for this pilot and for the rockets of the same mod that it fires. */
  readonly params?: ParamValues | undefined;
}

export const COUNTERMEASURES = ["dash", "gun", "flare"] as const;
/** For each thing that a scenario's player does about a closing rocket, the distance at which they do it. */
export type Countermeasures = Readonly<Partial<Record<(typeof COUNTERMEASURES)[number], number | undefined>>>;

export interface SeatSetup {
  readonly name: string;
  readonly team: string;
  readonly control: Control;
  /** Default: a spawn point. */
  readonly position?: Readonly<Point> | undefined;
  readonly velocity?: Readonly<Point> | undefined;
  readonly health?: number | undefined;
  readonly countermeasures?: Countermeasures | undefined;
}

export interface MatchSetup extends Terrain {
  /** Any safe integer. */
  readonly seed: number;
  readonly rules: Rules;
  /** If there are no spawn points, dead players do not respawn. */
  readonly spawns: readonly Readonly<Point>[];
  readonly seats: readonly SeatSetup[];
  readonly pickups?: readonly Readonly<Point>[] | undefined;
  /** The match ends when a team has `fragLimit` frags, or after `timeLimit` seconds. */
  readonly fragLimit?: number | undefined;
  readonly timeLimit?: number | undefined;
  /** With this, no mod's `Math.random` depends on its id. `streamOfMod` names each stream from it. */
  readonly randomStream?: string | undefined;
}

/** The ids of the mods that a seat's controller needs. */
export function modsUsedBy(control: Control): readonly string[] {
  if (control.type === "pilot") return [...new Set([control.weapon ?? control.mod, control.mod])];
  return control.type === "bot" ? control.mods : [];
}

/** The state of a player's controls. It applies until the seat's next input. */
export interface PlayerInput extends Readonly<Record<Button, boolean>> {
  /** The direction of movement. A vector longer than 1 is normalised. */
  readonly moveX: number;
  readonly moveY: number;
  /** The point under the crosshair. It is rounded to whole units, which keeps a recording small. */
  readonly aimX: number;
  readonly aimY: number;

  readonly mod: string;
}

/**
 * A button's position is its bit in replays and on the wire, so add new buttons only at the end. While `pilot` is down,
 * the pilot of the input's mod drives the player, and the rest of the input is ignored.
 */
export const BUTTONS = ["fire", "dash", "gun", "trigger", "flare", "pilot"] as const;
export type Button = (typeof BUTTONS)[number];

export function packButtons(input: PlayerInput): number {
  return BUTTONS.reduce((bits, button, bit) => bits | (input[button] ? 1 << bit : 0), 0);
}

export function unpackButtons(bits: number): Record<Button, boolean> {
  return recordFrom(BUTTONS, (_, bit) => (bits & (1 << bit)) !== 0);
}

export const NO_INPUT: PlayerInput = { moveX: 0, moveY: 0, aimX: 0, aimY: 0, ...unpackButtons(0), mod: "" };

/** A mod as it is entered in a trial or a comparison. `params` are laid over the preset's values. */
export interface Entrant {
  readonly mod: CompiledMod;
  readonly preset?: string | undefined;
  readonly params?: ParamValues | undefined;
}

/** One press of Fire. It launches a salvo of one or more rockets, and counts once in every figure. */
export interface Shot {
  readonly seat: number;
  readonly mod: string;
  /** In radians. */
  readonly heading: number;
  readonly params?: ParamValues | undefined;
  /** Default: a point straight ahead. */
  readonly aim?: Readonly<Point> | undefined;
  /** The seconds after the launch from which the shot's trigger is held. */
  readonly triggerAt?: number | undefined;
  /** The seat of the player whom the shot's crosshair stays on. */
  readonly trackedSeat?: number | undefined;
}

export type MatchInput =
  | { readonly type: "input"; readonly seat: number; readonly input: PlayerInput }
  /** Fires a shot regardless of the player's fire button and cooldown, as a scenario does. */
  | ({ readonly type: "shot" } & Shot)
  /** Someone else takes the seat. With the same team, they take over its player and its score too. */
  | { readonly type: "seat"; readonly seat: number; readonly setup: SeatSetup }
  | { readonly type: "load"; readonly mod: CompiledMod }
  | { readonly type: "unload"; readonly id: string }
  | { readonly type: "params"; readonly id: string; readonly values: ParamValues }
  | { readonly type: "drawing"; readonly enabled: boolean }
  | { readonly type: "ceasefire"; readonly enabled: boolean };
