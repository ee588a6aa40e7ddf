import type { Rocket } from "./rocket.ts";
import type { Vec, VecLike } from "./vec.ts";
import type { World } from "./world.ts";

/**
 * The player whose pilot is running. It is a live view. Its commands fill the input that a person fills, and can do no
 * more. `move`, `aim` and `trigger` stand until the next such call, and the others are one press.
 *
 * A hook that throws, overruns or has to wait for ops lets go of the controls, and so does dying.
 * Where rockets have seekers, `scan` and `nearest` find only what the player's sensor measured: it sees all round, and
 * not through walls.
 */
export interface Player extends Pick<Rocket, "scan" | "nearest">, Pick<World, "raycast"> {
  /** Each life has its own. It is the `owner` of the rockets that the player fires. */
  readonly id: number;
  readonly team: string;
  readonly position: Vec;
  /** In units a second, over the last tick. */
  readonly velocity: Vec;
  /** The unit vector towards the crosshair. A sighting's `angle` is measured from it. */
  readonly facing: Vec;
  /** A player spawns with 125. */
  readonly health: number;
  /** The launch speed of the rockets that `fire` sends, as the rules grant it. */
  readonly rocketSpeed: number;
  /** Whether `fire` would launch a shot in this tick. */
  readonly isFireReady: boolean;
  readonly isDashReady: boolean;
  readonly isGunReady: boolean;
  readonly isFlareReady: boolean;
  /** Seconds until `fire` will work, or 0 if it does now. */
  readonly fireReadyIn: number;
  readonly dashReadyIn: number;
  readonly gunReadyIn: number;
  /** Infinity under rules that have no flares. */
  readonly flareReadyIn: number;

  /**
   * Runs, at up to 320 u/s. Under `standoff`, turning round takes about a second.
   * @param direction A length of 1 or more is full speed, a shorter one is slower, and zero stops.
   */
  move(direction: VecLike): void;

  /** Puts the crosshair on a point. Shots and the gun go towards it, and the player's rockets read it as `rocket.aim`. */
  aim(point: VecLike): void;

  /** Holds or releases the control that the player's rockets read as `rocket.trigger`. */
  trigger(isHeld: boolean): void;

  /** Fires a shot towards the crosshair. Like each press below, it does nothing unless it is ready. */
  fire(): void;

  /** Dashes the way that the player is running, or towards the crosshair if they stand still. */
  dash(): void;

  /** Fires the gun towards the crosshair. It strikes the first enemy rocket or player in its short range. */
  gun(): void;

  /** Drops a decoy, which enemy seekers and sensors take for the player. */
  flare(): void;
}
