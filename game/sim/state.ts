/** What a match is made of. */

import type { Random } from "../../runtime/common/hash.ts";
import type { Airframe } from "../../runtime/sandbox/description.ts";
import type { Body, Outcome, Point, Rocket, World } from "../../runtime/world/types.ts";
import type { Rules } from "./rules.ts";
import type { Button, Input, SeatSetup } from "./setup.ts";

/** A place in the match, which lasts through its player's lives. */
export interface Seat {
  readonly index: number;
  setup: SeatSetup;
  pilot: Pilot;
  /** For whichever pilot it has. */
  readonly random: Random;
  /** This life, or the last one. */
  player: Player;
  input: Input;
  /** The buttons that have been down since the last tick, if only for an instant. */
  readonly pressed: Set<Button>;
  /** Follows the input. Rockets hold this very object. */
  readonly aim: Point;
  /** The tick at which it can next fire, or when dead, respawn. */
  readyAt: number;
  /** The ticks at which it can next dash, and next fire the gun. */
  dashAt: number;
  gunAt: number;
  frags: number;
  deaths: number;
}

/** One life. */
export interface Player extends Body {
  readonly seat: number;
  /** Velocity is `drive`, the player's own running, plus `shove`, what is left of knockback. */
  readonly drive: Point;
  readonly shove: Point;
}

export interface ArenaRocket extends Rocket {
  readonly seat: number;
  readonly mod: string;
  readonly airframe: Airframe;
  readonly launchTick: number;
  /** The enemy within its fuse that it was still closing on at the end of the last tick, or 0. */
  closingOn: number;
}

export interface Pickup extends Point {
  /** The tick from which it is there. */
  readyAt: number;
}

/** A rocket, or someone's gun. */
export type Attacker = ArenaRocket | Pick<ArenaRocket, "seat" | "team" | "mod">;

/** What rockets fly through. */
export interface Airspace extends World {
  readonly limits: Rules;
  readonly tick: number;
  readonly players: readonly Player[];
  readonly rockets: readonly ArenaRocket[];
}

export interface ArenaView extends Airspace {
  readonly pickups: readonly Pickup[];
  /** Bots only stroll about. */
  readonly ceasefire: boolean;
  launchSpeed(mod: string): number;
}

export interface Pilot {
  /** Runs each tick for a living player, and sets their `drive`. */
  play(seat: Seat, view: ArenaView): void;
  /** All that it remembers, for snapshots. Each field is a player or plain data, and is replaced and never edited. */
  readonly memory?: object;
}

/** What happened in a tick, for whoever is watching. */
export type News =
  | {
      readonly type: "launched";
      readonly rocket: ArenaRocket;
      readonly from: Point;
      readonly heading: number;
      readonly velocity: Point;
    }
  /** The rocket's position and age are those at which it ended. `downed` counts the rockets that it destroyed. */
  | { readonly type: "ended"; readonly rocket: ArenaRocket; readonly outcome: Outcome; readonly downed: number }
  | { readonly type: "hurt"; readonly player: Player; readonly by: Attacker; readonly damage: number }
  | { readonly type: "killed"; readonly player: Player; readonly by: Attacker }
  | { readonly type: "dashed" | "healed"; readonly player: Player }
  | { readonly type: "burst"; readonly seat: number; readonly from: Point; readonly to: Point }
  /** A shot that would have gone over `maxRockets`. */
  | { readonly type: "refused"; readonly mod: string };
