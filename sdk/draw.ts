import type { VecLike } from "./vec.ts";

/** A colour, written `"#rrggbb"`. */
export type Color = `#${string}`;

export interface DrawStyle {
  /** Default: the colour of the mod's trail. */
  readonly color?: Color | undefined;
}

/**
 * Shows what a mod is thinking. What `launch`, `think` or `tick` draws stays on the screen until that
 * hook next runs for the rocket. Every method does nothing unless `enabled`.
 */
export interface Draw {
  /** Whether anyone is looking. Test it to skip work that only a drawing needs. */
  readonly enabled: boolean;

  line(from: VecLike, to: VecLike, style?: DrawStyle): void;

  circle(centre: VecLike, radius: number, style?: DrawStyle): void;

  /** The region that a scan with this `range` and `halfAngle` covers, looking along `direction`. */
  cone(apex: VecLike, direction: VecLike, range: number, halfAngle: number, style?: DrawStyle): void;

  /** A line through each point in turn. */
  path(points: readonly VecLike[], style?: DrawStyle): void;

  text(at: VecLike, text: string | number, style?: DrawStyle): void;

  /** Adds a point to this rocket's graph of that name. Follow the rocket in the game to see it. */
  plot(name: string, value: number): void;
}
