import type { Vec } from "./vec.ts";

/** The standard deviations of a measurement's errors, on each axis. */
export interface Noise {
  /** In units. */
  readonly position: number;
  /** In units a second. */
  readonly velocity: number;
}

/** What players and rockets have in common. */
export interface BaseContact {
  /**
   * Players and rockets share one series of ids. An id is never 0 and never reused: each life has its own.
   * When an enemy drops a flare, their id goes to either the flare or the player, and the other gets a new id.
   */
  readonly id: number;
  /** In deathmatch each player has a team of their own. */
  readonly team: string;
  /** The centre, in units. */
  readonly position: Vec;
  /** In units a second. */
  readonly velocity: Vec;
  /** 16 for a player, 0 for a rocket. */
  readonly radius: number;
  /** A player spawns with 125. A rocket has 1. */
  readonly health: number;
  /** How wrong `position` and `velocity` are likely to be. Both are 0 under `classic`, and for allies. */
  readonly noise: Noise;
  /** The `world.time` at which this was measured. Where rockets have seekers an enemy's is a little old, and older for a pilot. */
  readonly seenAt: number;
}

export interface PlayerContact extends BaseContact {
  readonly kind: "player";
  readonly owner?: undefined;
  /** The unit vector towards the player's crosshair, which is where their gun points. Under `standoff` it is noisy. */
  readonly facing: Vec;
  /** Whether the player can shoot a rocket down now. */
  readonly isGunReady: boolean;
  readonly isDashReady: boolean;
}

export interface RocketContact extends BaseContact {
  readonly kind: "rocket";
  /** The id of the player who fired it. */
  readonly owner: number;
}

/**
 * A snapshot of a player or a rocket. It does not move on: to follow something, keep its `id` in
 * `state` and look it up with `world.find`.
 */
export type Contact = PlayerContact | RocketContact;

/** A contact found by `rocket.scan`, with where it lies from the rocket. */
export type Sighting<Found extends Contact = Contact> = Found & {
  /** From the rocket to the contact's centre. */
  readonly distance: number;
  /** The unit vector from the rocket towards the contact. */
  readonly direction: Vec;
  /** How far off the rocket's nose it lies, from 0 to π. */
  readonly angle: number;
};

/**
 * What stops a line of sight.
 * - `"walls"`: walls and the edge of the arena.
 * - `"bodies"`: those, and every player, allies and the rocket's owner too.
 * - `"nothing"`: it sees through everything.
 */
export type BlockedBy = "walls" | "bodies" | "nothing";
