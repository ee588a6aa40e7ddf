/** What a game shows the runtime. All of it is plain data that the game owns and moves. */

export interface Point {
  x: number;
  y: number;
}

export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A player or a rocket. */
export interface Body extends Point {
  /** A positive 32-bit integer that no other body has had. */
  readonly id: number;
  readonly team: string;
  vx: number;
  vy: number;
  readonly radius: number;
  health: number;
  /** The id of the player who fired the rocket. Players have no owner. */
  readonly owner?: number;
  /** The unit vector that a player faces along. Default: (1, 0). */
  facingX?: number;
  facingY?: number;
  /** A player's abilities. Default: false. */
  isGunReady?: boolean;
  isDashReady?: boolean;
}

/**
 * A rocket's steering command, which applies until it is replaced. `x` and `y` are a unit direction for `steerAlong`, a
 * point for `steerTo` and a vector for `accelerate`. `turn` uses only `x`.
 */
export interface Command extends Point {
  kind: "coast" | "steerAlong" | "steerTo" | "turn" | "accelerate";
}

export interface Fragment {
  readonly index: number;
  readonly size: number;
  readonly generation: number;
}

/** `createRocket` sets every field. Those that are optional may be left out of a rocket that a game makes itself. */
export interface Rocket extends Body {
  readonly owner: number;
  /** Seconds since launch. */
  age: number;
  /** Velocity is `forward × speed`. The two are stored separately so that a stopped rocket still has a heading. */
  speed: number;
  readonly forward: Point;
  readonly acceleration: Point;
  readonly aim: Readonly<Point>;
  readonly salvo: { readonly id: number; readonly index: number; readonly size: number };
  readonly command: Command;
  /** The id of the body that the mod has marked, or 0. */
  lock: number;
  /** Whether the mod has asked for the rocket to explode. */
  detonating: boolean;
  /** How many fragments the mod has asked the rocket to split into, or 0. */
  splitting?: number;
  readonly fragment?: Fragment;
  /** Whether the owner holds the trigger. The game sets it. */
  trigger?: boolean;
  isStuck?: boolean;
  /** The unit direction in which the mod has asked a stuck rocket to leave its wall. `steer` acts on it. */
  releasing?: Readonly<Point> | undefined;
  bounces?: number;
  /** The acceleration that the lag has let through so far, along the rocket's nose and across it. */
  laggedAlong?: number;
  laggedAcross?: number;
  /** What the mod is told that its limits are. Default: the world's. */
  readonly ownLimits?: Limits;
  /** What `rocket.predict` has a wall do to this rocket. Default: `"explode"`. */
  readonly onWall?: "explode" | "bounce" | "stick";
}

export interface Limits {
  readonly maxAccel: number;
  readonly minSpeed: number;
  readonly maxSpeed: number;
  /** The time constant of a first-order lag in the steering, in seconds. Default: 0. */
  readonly lag?: number;
}

/** The searches cache data for as long as `walls` is the same array, so the arena never changes one in place. */
export interface Terrain {
  readonly walls: readonly Rect[];
  readonly bounds: Rect | null;
  /** Rectangles that stop players and nothing else. Default: none. */
  readonly pits?: readonly Rect[] | undefined;
}

/** A game's pathfinding for players, which answers `world.route`. */
export interface Router {
  /** Returns undefined if there is no way. It takes what the search cost, in ops, from `work.left`. */
  nextWaypoint(from: Point, to: Point, work: { left: number }): Point | undefined;
}

export interface World extends Terrain {
  /** Without it, `world.route` finds no way. */
  readonly router?: Router | undefined;
  readonly time: number;
  readonly dt: number;
  readonly limits: Limits;
  /** The living players. The arena lists them in id order, and an embedding game in any. */
  readonly players: readonly Body[];
  /** The rockets in flight, likewise. */
  readonly rockets: readonly Body[];
}

export const END_REASONS = ["hit", "wall", "detonated", "expired", "shot-down", "split"] as const;
export type EndReason = (typeof END_REASONS)[number];

export interface Outcome {
  readonly reason: EndReason;
  readonly victim: Body | null;
}
