/** What a match is made of. */

import type { Airframe, Body, Outcome, Point, Random, Rocket, World } from "#runtime";
import type { Rules } from "./rules.ts";
import type { Button, PlayerInput, SeatSetup, Shot } from "./setup.ts";

/** A place in the match, which lasts through its player's lives. */
export interface Seat {
  readonly index: number;
  setup: SeatSetup;
  controller: Controller;
  /** For whichever pilot it has. */
  readonly random: Random;
  /** This life, or the last one. */
  player: Player;
  input: PlayerInput;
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
  readonly kind: "player";
  readonly seat: number;
  /** Velocity is `drive`, the player's own running, plus `shove`, what is left of knockback. */
  readonly drive: Point;
  readonly shove: Point;
}

export interface ArenaRocket extends Rocket {
  readonly kind: "rocket";
  readonly seat: number;
  readonly mod: string;
  readonly airframe: Airframe;
  readonly launchTick: number;
  /** The enemy within its fuse that it was still closing on at the end of the last tick, or 0. */
  closingOn: number;
}

export type ArenaBody = Player | ArenaRocket;

export interface Pickup extends Point {
  /** The tick from which it is there. */
  readyAt: number;
}

export type Attacker = ArenaRocket | ({ readonly kind: "gun" } & Pick<ArenaRocket, "seat" | "team" | "mod">);

/** What rockets fly through. */
export interface RocketWorld extends World {
  readonly limits: Rules;
  readonly tick: number;
  readonly players: readonly Player[];
  readonly rockets: readonly ArenaRocket[];
}

export interface MatchView extends RocketWorld {
  readonly pickups: readonly Pickup[];
  /** Bots only stroll about. */
  readonly ceasefire: boolean;
  airframeOf(mod: string): Airframe;
}

export interface Controller {
  /** Runs each tick for a living player, and sets their `drive`. */
  play(seat: Seat, view: MatchView): void;
  /** All that it remembers, for snapshots. Each field is a player or plain data, and is replaced and never edited. */
  readonly memory?: object;
}

/** The rocket's position and age are those at which it ended. */
export interface RocketEnded {
  readonly type: "ended";
  readonly rocket: ArenaRocket;
  readonly outcome: Outcome & { readonly victim: ArenaBody | null };
  /** How many enemy rockets its blast destroyed. */
  readonly downed: number;
}

/** Something that happened in a tick, for recorders and the page. The match itself never depends on who listens. */
export type SimEvent =
  /** One for each shot, however many rockets it has. Each of those rockets has `id` as its `salvo.id`. */
  | { readonly type: "fired"; readonly id: number; readonly shot: Shot; readonly from: Point }
  | { readonly type: "launched"; readonly rocket: ArenaRocket; readonly from: Point; readonly velocity: Point }
  | RocketEnded
  | { readonly type: "hurt"; readonly player: Player; readonly by: Attacker; readonly damage: number }
  | { readonly type: "killed"; readonly player: Player; readonly by: Attacker }
  | { readonly type: "dashed" | "healed"; readonly player: Player }
  | { readonly type: "burst"; readonly seat: number; readonly from: Point; readonly to: Point }
  /** A shot that would have gone over `maxRockets`. */
  | { readonly type: "refused"; readonly mod: string };
