/** The types of a match's state and of its sim events. */

import type { Airframe, Body, Outcome, Point, Random, Rocket, World } from "#runtime";
import type { Rules } from "./rules.ts";
import type { Button, PlayerInput, SeatSetup, Shot } from "./setup.ts";

/** A place in the match, which lasts through its player's lives. */
export interface Seat {
  readonly index: number;
  setup: SeatSetup;
  controller: Controller;
  /** The random stream for the seat's controller. It continues when the controller is replaced. */
  readonly random: Random;
  /** The seat's living player, or its most recent player while it waits to respawn. */
  player: Player;
  input: PlayerInput;
  /** The buttons that have been down since the last tick, if only for an instant. */
  readonly pressed: Set<Button>;
  /** The crosshair, updated in place from the input. The seat's rockets hold a reference to this object. */
  readonly aim: Point;
  /** The tick at which the player can next fire or, if dead, respawn. */
  readyAt: number;
  /** The ticks at which the player can next dash, and next fire the gun. */
  dashAt: number;
  gunAt: number;
  frags: number;
  deaths: number;
}

/** A player's body for one life. Respawning creates a new Player with a new id. */
export interface Player extends Body {
  readonly kind: "player";
  readonly seat: number;
  /** Velocity is `drive`, the player's own running, plus `shove`, what is left of knockback. */
  readonly drive: Point;
  readonly knockback: Point;
}

export interface ArenaRocket extends Rocket {
  readonly kind: "rocket";
  readonly seat: number;
  readonly mod: string;
  readonly airframe: Airframe;
  readonly launchTick: number;
  /** The id of the enemy within fuse range that the rocket was still closing on at the end of the last tick, or 0. */
  closingOn: number;
}

export type ArenaBody = Player | ArenaRocket;

export interface Pickup extends Point {
  /** The tick from which the pickup is available. */
  readyAt: number;
}

export type Attacker = ArenaRocket | ({ readonly kind: "gun" } & Pick<ArenaRocket, "seat" | "team" | "mod">);

/** The part of a match that the rocket step reads. */
export interface RocketWorld extends World {
  readonly limits: Rules;
  readonly tick: number;
  readonly players: readonly Player[];
  readonly rockets: readonly ArenaRocket[];
}

export interface MatchWorld extends RocketWorld {
  readonly pickups: readonly Pickup[];
  /** During a ceasefire, bots only wander. */
  readonly ceasefire: boolean;
  airframeOf(mod: string): Airframe;
}

export interface Controller {
  /** Runs each tick for a living player, and sets their `drive`. */
  update(seat: Seat, world: MatchWorld): void;
  /**
   * All of the controller's state, for snapshots. Each field holds a Player or plain data. Snapshots copy it shallowly,
   * so plain data must be replaced and never mutated.
   */
  readonly memory?: object;
}

/** The rocket's position and age are those at which it ended. */
export interface RocketEnded {
  readonly type: "ended";
  readonly rocket: ArenaRocket;
  readonly outcome: Outcome & { readonly victim: ArenaBody | null };
  /** How many enemy rockets this rocket's blast destroyed. */
  readonly downed: number;
}

/** Something that happened in a tick, for recorders and the page. Listeners never affect the match. */
export type SimEvent =
  /** Sent once for each shot, however many rockets it has. Each of those rockets has `id` as its `salvo.id`. */
  | { readonly type: "fired"; readonly id: number; readonly shot: Shot; readonly from: Point }
  | { readonly type: "launched"; readonly rocket: ArenaRocket; readonly from: Point; readonly velocity: Point }
  | RocketEnded
  | { readonly type: "hurt"; readonly player: Player; readonly by: Attacker; readonly damage: number }
  | { readonly type: "killed"; readonly player: Player; readonly by: Attacker }
  | { readonly type: "dashed" | "healed"; readonly player: Player }
  | { readonly type: "burst"; readonly seat: number; readonly from: Point; readonly to: Point }
  /** A shot that would have gone over `maxRockets`. */
  | { readonly type: "refused"; readonly mod: string };
