import type { BlockedBy, Contact, PlayerContact, RocketContact, Sighting } from "./contact.ts";
import type { Prediction, PredictOptions } from "./prediction.ts";
import type { Vec, VecLike } from "./vec.ts";

/** What `rocket.scan` looks for. Bounds are inclusive and measured from centre to centre. */
export interface ScanOptions {
  /** The farthest distance. Default: unlimited. */
  readonly range?: number | undefined;
  /** The widest angle off the nose, in radians, up to π. Default: all round. */
  readonly halfAngle?: number | undefined;
  /** What hides a contact. Default: `"walls"`. */
  readonly blockedBy?: BlockedBy | undefined;
  /** Default: `"player"`. */
  readonly kind?: Contact["kind"] | undefined;
  /** The most contacts to return. Fewer cost less. */
  readonly limit?: number | undefined;
}

/** The rockets that left in one shot. */
export interface Salvo {
  /** The same for every rocket of the shot. */
  readonly id: number;
  /** Which of them this is, from 0 to `size − 1`. */
  readonly index: number;
  readonly size: number;
}

/** A rocket's place among those that one `split` made. A launched rocket is index 0 of 1, in generation 0. */
export interface Fragment {
  /** From 0 to `size − 1`. */
  readonly index: number;
  /** How many rockets the split made. */
  readonly size: number;
  /** How many splits there have been since the shot was fired. */
  readonly generation: number;
}

/** What the match's rules allow this rocket. Every command is clamped to these. */
export interface Limits {
  /** In units a second squared. The tightest turn has a radius of `speed² / maxAccel`. */
  readonly maxAccel: number;
  readonly minSpeed: number;
  readonly maxSpeed: number;
  /** The time constant of the steering, in seconds: 63% of a new command takes effect in this time. 0 under `classic`. */
  readonly lag: number;
}

/**
 * The rocket whose hook is running. It is a live view, so to remember a rocket keep its `id`.
 *
 * `steerAlong`, `steerTo`, `turn`, `accelerate` and `coast` all set one standing command: the last call
 * wins, and holds until the next. A hook that throws or overruns changes neither command nor lock.
 */
export interface Rocket {
  readonly id: number;
  /** The id of the player who fired it. */
  readonly owner: number;
  readonly team: string;
  /** Seconds since launch, or for a fragment since the split. */
  readonly age: number;
  readonly position: Vec;
  /** In units a second. */
  readonly velocity: Vec;
  /** The length of `velocity`. */
  readonly speed: number;
  /** The unit vector that the nose points along. */
  readonly forward: Vec;
  /** What the last tick achieved, once the command had been clamped. */
  readonly acceleration: Vec;
  /** The point under the owner's crosshair now. */
  readonly aim: Vec;
  /** Whether the owner is holding the Trigger control. */
  readonly trigger: boolean;
  /** A fragment has the salvo of the rocket that split. */
  readonly salvo: Salvo;
  readonly fragment: Fragment;
  /** Whether the rocket is stuck to a wall. Its speed is then 0, and `forward` points out of the wall. */
  readonly isStuck: boolean;
  /** How many times the rocket has bounced off a wall. */
  readonly bounces: number;
  readonly limits: Limits;

  /**
   * Turns to a heading at constant speed, by at most `maxAccel × dt / speed` radians a tick.
   * @param direction Of any length but zero.
   */
  steerAlong(direction: VecLike): void;

  /** Turns towards a point as `steerAlong` does, aiming at it afresh each tick. */
  steerTo(point: VecLike): void;

  /**
   * Turns at constant speed.
   * @param lateralAccel In units a second squared, positive towards `forward.perp()`.
   */
  turn(lateralAccel: number): void;

  /**
   * Adds `vector × dt` to the velocity each tick, in the world's frame. It is the only command that
   * changes speed. Its length is clamped to `maxAccel`, and the speed to its range.
   */
  accelerate(vector: VecLike): void;

  /** Flies straight. */
  coast(): void;

  /** Explodes here, in this tick. */
  detonate(): void;

  /**
   * Ends the rocket with no blast, once this tick's hooks have run. `count` rockets go on from its place and velocity,
   * each with its remaining lifetime, an equal share of its warhead and a copy of its `state`. Each gets `launch`.
   * There are fewer if the shot would have more than the rules' `maxSalvo` at once: see `fragment.size`.
   *
   * @example
   * if (rocket.fragment.generation === 0 && rocket.age > 0.5) rocket.split(4);
   */
  split(count: number): void;

  /**
   * Leaves the wall at `limits.minSpeed`. It does nothing unless the rocket is stuck.
   * @param direction Of any length but zero.
   */
  release(direction: VecLike): void;

  /** Marks a target for the HUD, until the next call. It does not steer. Null or undefined clears it. */
  lock(contact: Pick<Contact, "id"> | null | undefined): void;

  /**
   * Living enemies, nearest first, with ties in id order. Under `advanced`, only those that the seeker measured.
   *
   * @example
   * const [target] = rocket.scan({ range: 800, halfAngle: toRadians(30), limit: 1 });
   */
  scan(options?: ScanOptions & { readonly kind?: "player" | undefined }): Sighting<PlayerContact>[];
  /** Enemy rockets, nearest first, with ties in id order. */
  scan(options: ScanOptions & { readonly kind: "rocket" }): Sighting<RocketContact>[];
  /** Living enemies of one kind, nearest first, with ties in id order. */
  scan(options?: ScanOptions): Sighting[];

  /**
   * The first that {@link scan} would find, or undefined. It makes no list, so with options that are kept
   * in a constant it makes no objects at all.
   *
   * @example
   * const target = rocket.nearest({ range: 800, halfAngle: toRadians(30) });
   */
  nearest(options?: ScanOptions & { readonly kind?: "player" | undefined }): Sighting<PlayerContact> | undefined;
  /** The nearest enemy rocket, or undefined. */
  nearest(options: ScanOptions & { readonly kind: "rocket" }): Sighting<RocketContact> | undefined;
  /** The nearest living enemy of one kind, or undefined. */
  nearest(options?: ScanOptions): Sighting | undefined;

  /**
   * What this rocket would do from now under each of many sequences of commands, by the match's own step, with its lag,
   * its limits and the walls. Players, blasts, its fuse and its lifetime play no part. It gives no command itself.
   *
   * @param commands One sequence after another, each with a command for each of `options.durations`. Up to 4,096.
   * @returns A prediction for each sequence.
   * @example
   * // Two sequences: half a second of a hard turn one way or the other, and then a second straight.
   * const [left, right] = rocket.predict([-2000, 0, 2000, 0], { durations: [0.5, 1], target });
   */
  predict(commands: readonly number[] | Float64Array, options: PredictOptions): Prediction[];
}
