import type { BlockedBy, Contact, PlayerContact, RocketContact } from "./contact.ts";
import type { Vec, VecLike } from "./vec.ts";

/** A rectangle, from its top-left corner. */
export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface RaycastOptions {
  /** What stops the ray. Default: `"walls"`. */
  readonly blockedBy?: BlockedBy | undefined;
  /** Sweeps a circle of this radius in place of a point, to ask for clearance. Default: 0. */
  readonly radius?: number | undefined;
}

export interface RayHit {
  /** Where the ray stopped. With a `radius`, this is the centre of the circle as it touches. */
  readonly point: Vec;
  /** The unit vector out of the surface that was hit. */
  readonly normal: Vec;
  /** From the start of the ray to `point`. */
  readonly distance: number;
  /** The player that was hit, or undefined for a wall. */
  readonly contact?: PlayerContact | undefined;
}

/**
 * A live view of the match. Lengths are in units, times in seconds; x points right and y down. Under `advanced`, the
 * only enemies in it are those that this rocket's seeker or this pilot's sensor last measured, where it measured them.
 */
export interface World {
  /** Seconds since the match began. */
  readonly time: number;
  /** The length of a tick: 0.01 s. */
  readonly dt: number;
  readonly walls: readonly Rect[];
  /** Rectangles that stop players, and not rockets, blasts or sight. */
  readonly pits: readonly Rect[];
  /** The edge of the arena, which is as solid as a wall. Null in an endless field. */
  readonly bounds: Rect | null;
  /** Every living player, allies too, in id order. */
  readonly players: readonly PlayerContact[];
  /** Every rocket in flight, this one too, in id order. */
  readonly rockets: readonly RocketContact[];

  /**
   * What remains of this rocket's or pilot's fair share of the mod's ops for this tick. Use it to spread a long
   * plan over several ticks.
   *
   * @example
   * while (!search.done && world.opsLeft > 2000) search.step();
   */
  readonly opsLeft: number;

  /** The player or rocket with this id as it is now, or undefined if it is dead or out of the seeker's view. */
  find(id: number | null | undefined): Contact | undefined;

  /**
   * The first thing in the way from one point to another, or undefined when the way is clear. A player
   * that contains `from` is ignored; a ray that starts inside a wall hits it at distance 0.
   */
  raycast(from: VecLike, to: VecLike, options?: RaycastOptions): RayHit | undefined;

  /**
   * The next point that a player should run to, on the shortest way round walls and pits: `to` itself if the way is
   * clear, and undefined if there is none. A way round costs some thousands of ops, so call it from `think`.
   *
   * @example
   * const next = world.route(player.position, goal);
   * if (next) player.move(next.sub(player.position));
   */
  route(from: VecLike, to: VecLike): Vec | undefined;
}
