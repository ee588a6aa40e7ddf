/** The types of a match's state and of its sim events. */

import type {
  Body,
  Hash,
  ModRuntime,
  Outcome,
  ParamValues,
  Pilot,
  Point,
  Press,
  Random,
  Rect,
  Rocket,
  World,
} from "#runtime";
import type { GrantedAirframe } from "./rockets/airframe.ts";
import type { Rules } from "./rules.ts";
import type { Button, MatchSetup, PlayerInput, SeatSetup, Shot } from "./setup.ts";

/** A place in the match, which lasts through its player's lives. */
export interface Seat {
  readonly index: number;
  setup: SeatSetup;
  controller: Controller;
  /** Which of the map's sides the seat's player appears on. It is 0 unless pits divide the map. */
  side: number;
  /** The random stream for the seat's controller. It continues when the controller is replaced. */
  readonly random: Random;
  /** The seat's living player, or its most recent player while it waits to respawn. */
  player: Player;
  /** The pilot that makes the seat's input, if one does. */
  pilot: ArenaPilot | undefined;
  input: PlayerInput;
  /** The buttons that have been down since the last tick, if only for an instant. */
  readonly pressed: Set<Button>;
  /** The crosshair, updated in place from the input. The seat's rockets hold a reference to this object. */
  readonly aim: Point;
  /** The tick at which the player can next fire or, if dead, respawn. */
  readyAt: number;
  /** The ticks at which the player can next dash, fire the gun and drop a flare. */
  dashAt: number;
  gunAt: number;
  flareAt: number;
  /** Whether the player is alive and holds the trigger in this tick. */
  isTriggering: boolean;
  frags: number;
  deaths: number;
}

export interface ArenaPilot extends Pilot {
  readonly mod: string;
  /** The mod whose rockets it fires. */
  readonly weapon: string;
  readonly params: ParamValues | undefined;
  x: number;
  y: number;
  readonly forward: Point;
  body: Player;
  rocketSpeed: number;
  readonly readyIn: Record<Press, number>;
}

/** What a seeker can tell of a player, all of which a flare imitates. */
export interface PlayerLike extends Omit<Required<Body>, "owner"> {
  readonly owner?: never;
  readonly seat: number;
  /** The id that enemy seekers know the body by. It is the body's own until a flare takes it. */
  contactId: number;
}

export interface Flare extends PlayerLike {
  readonly endTick: number;
}

/** A player's body for one life. Respawning creates a new Player with a new id. */
export interface Player extends PlayerLike {
  readonly kind: "player";
  /** Velocity is `drive`, the player's own running, plus `shove`, what is left of knockback. */
  readonly drive: Point;
  readonly knockback: Point;
}

export interface ArenaRocket extends Omit<Required<Rocket>, "facingX" | "facingY" | "isGunReady" | "isDashReady"> {
  readonly kind: "rocket";
  readonly seat: number;
  readonly mod: string;
  readonly airframe: GrantedAirframe;
  readonly launchTick: number;
  /** The tick at which the shot was fired, from which the lifetime runs. For a fragment it is before `launchTick`. */
  readonly shotTick: number;
  /** What the seeker's noise is made from. It does not depend on a fragment's id, so that re-fly meets the same noise. */
  noiseKey: number;
  readonly script: ShotScript | undefined;
  /** The id of the enemy within fuse range that the rocket was still closing on at the end of the last tick, or 0. */
  closingOn: number;
}

/** A scenario's stand-in for the hands of a shot's owner. */
export type ShotScript = Pick<Shot, "triggerAt" | "trackedSeat">;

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

/** The part of a match that the rocket step changes. */
export interface SteppedWorld extends RocketWorld {
  rockets: ArenaRocket[];
  lastId: number;
  readonly events: SimEvent[];
  readonly mods: ModRuntime;
  readonly runningHash: Hash;
}

export interface MatchWorld extends RocketWorld {
  readonly setup: MatchSetup;
  readonly flares: readonly Flare[];
  readonly pits: readonly Rect[];
  readonly pickups: readonly Pickup[];
  /** During a ceasefire, bots only wander, and the pilots of seats that are no person's do not shoot. */
  readonly ceasefire: boolean;
  readonly hasSeekers: boolean;
  airframeOf(mod: string, params?: ParamValues): GrantedAirframe;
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

export interface RocketLaunched {
  readonly type: "launched";
  readonly rocket: ArenaRocket;
  readonly from: Point;
  readonly velocity: Point;
  /** The rocket that split to make this one. Its `ended` event follows. */
  readonly parent: ArenaRocket | undefined;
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
  | RocketLaunched
  | RocketEnded
  /** A rocket has bounced off a wall, or stuck to one. */
  | { readonly type: "rebounded"; readonly at: Point }
  | { readonly type: "hurt"; readonly player: Player; readonly by: Attacker; readonly damage: number }
  | { readonly type: "killed"; readonly player: Player; readonly by: Attacker }
  | { readonly type: "dashed" | "flared" | "healed"; readonly player: Player }
  | { readonly type: "burst"; readonly seat: number; readonly from: Point; readonly to: Point }
  /** A shot that would have gone over `maxRockets`. */
  | { readonly type: "refused"; readonly mod: string };
