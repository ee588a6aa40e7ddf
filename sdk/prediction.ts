import type { Mover } from "./engagement.ts";
import type { Vec } from "./vec.ts";

/** How `rocket.predict` reads its commands, and what it measures. */
export interface PredictOptions {
  /** For how many seconds each command of a sequence stands, rounded to whole ticks. At most 30 s in all. */
  readonly durations: readonly number[] | Float64Array;
  /** The method that the commands are for. A `turn` is one number, and the others are x and then y. Default: `"turn"`. */
  readonly command?: "turn" | "accelerate" | "steerAlong" | "steerTo" | undefined;
  /** What `miss` is measured to. It is taken to keep its velocity from now on. */
  readonly target?: Mover | null | undefined;
  /**
   * The longest step, in seconds, rounded to whole ticks. The default is one tick, which gives the match's own track to
   * the bit. A longer step is cheaper in proportion, and cuts corners.
   */
  readonly step?: number | undefined;
  /** Whether to fill in `path`, which costs several times as much. */
  readonly path?: boolean | undefined;
}

/** What one sequence of commands would do. Times are in seconds from now. */
export interface Prediction {
  /** Whether a wall ends the flight, or holds it. A rocket that bounces flies on. */
  readonly hitsWall: boolean;
  /** When the rocket reaches that wall, or else the sequence's whole length. */
  readonly time: number;
  /** Where the rocket is at `time`, and how it is moving. */
  readonly position: Vec;
  readonly velocity: Vec;
  /** The least distance to the target's centre until `time`. Infinity with no target. */
  readonly miss: number;
  /** When the rocket is that near. */
  readonly missTime: number;
  /** With the `path` option, the rocket's position now and after each step. Otherwise undefined. */
  readonly path: readonly Vec[] | undefined;
}
