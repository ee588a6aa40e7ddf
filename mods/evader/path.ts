// The player's position and velocity at each step: the last few as they were, and the next as some dodge would have them.
import { type Mover, vec } from "rocketthink/sdk";

export type Path = Float64Array;
/** In seconds. */
export const STEP = 0.05;
/** The steps wrap round. This must be a power of two. */
const STEPS = 64;

export const newPath = (): Path => new Float64Array(4 * STEPS);

export function pathAt(path: Path, step: number): Mover {
  "use fast";
  const at = 4 * (step & (STEPS - 1));
  return { position: vec(path[at], path[at + 1]), velocity: vec(path[at + 2], path[at + 3]) };
}

export function setPath(path: Path, step: number, { position, velocity }: Mover): void {
  "use fast";
  const at = 4 * (step & (STEPS - 1));
  [path[at], path[at + 1], path[at + 2], path[at + 3]] = [position.x, position.y, velocity.x, velocity.y];
}
