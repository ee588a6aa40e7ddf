/** What a wall does to a rocket that does not explode on it. `normal` is the unit vector out of the wall. */
import { MISS } from "./geometry.ts";
import { raycast } from "./raycast.ts";
import type { Point, Rocket, World } from "./types.ts";
import { sweepTerrain } from "./wall-grid.ts";

/** Mirrors the rocket's heading in the wall, at the same speed. */
export function bounce(rocket: Rocket, normal: Readonly<Point>): void {
  const { forward, speed } = rocket;
  const into = Math.min(0, forward.x * normal.x + forward.y * normal.y);
  forward.x -= 2 * into * normal.x;
  forward.y -= 2 * into * normal.y;
  rocket.vx = forward.x * speed;
  rocket.vy = forward.y * speed;
  rocket.bounces = (rocket.bounces ?? 0) + 1;
}

/** Stops the rocket, facing out of the wall. Its command is cleared, or a release would steer it back into the wall. */
export function stick(rocket: Rocket, normal: Readonly<Point>): void {
  rocket.isStuck = true;
  rocket.forward.x = normal.x;
  rocket.forward.y = normal.y;
  rocket.speed = rocket.vx = rocket.vy = rocket.laggedAlong = rocket.laggedAcross = 0;
  rocket.command.kind = "coast";
}

/** A rocket stops this far short of a wall. Otherwise the wall would block every line of sight from it. */
export const WALL_OFFSET = 0.01;
/** A corner takes two bounces. In a gap that takes more than this, the rocket waits out the tick. */
const MAX_BOUNCES_PER_TICK = 4;

/** Moves the rocket to just short of the wall, and bounces or sticks it. Returns false if it is inside a wall. */
export function meetWall(rocket: Rocket, seconds: number, world: World): boolean {
  const { forward } = rocket;
  rocket.x += rocket.vx * seconds - forward.x * WALL_OFFSET;
  rocket.y += rocket.vy * seconds - forward.y * WALL_OFFSET;
  if (sweepTerrain(rocket.x, rocket.y, 0, 0, world, 0) !== MISS) return false;
  const ahead = { x: rocket.x + forward.x, y: rocket.y + forward.y };
  const { x, y } = raycast(world, rocket, ahead, 0, "walls", { left: 0 })?.normal ?? forward;
  // A wall with no thickness has the same normal on both of its sides.
  const normal = x * forward.x + y * forward.y > 0 ? { x: 0 - x, y: 0 - y } : { x, y };
  (rocket.onWall === "stick" ? stick : bounce)(rocket, normal);
  return true;
}

/**
 * Follows a rocket from the wall that it met at `fraction` of a tick through any more that it meets in that tick. It is
 * left where its last motion would have begun the tick, so that one whole step puts it where it ends the tick.
 *
 * @param onLeg Given each straight leg as two fractions of the tick, with the rocket at the first. True stops there.
 * @returns False if the rocket gets inside a wall.
 */
export function leaveWalls(
  rocket: Rocket,
  fraction: number,
  dt: number,
  world: World,
  onLeg: (from: number, to: number) => boolean,
): boolean {
  let from = fraction;
  for (let bounces = 1; ; bounces++) {
    const seconds = dt * (1 - from);
    const wall = sweepTerrain(rocket.x, rocket.y, rocket.vx * seconds, rocket.vy * seconds, world, 0);
    const to = wall === MISS ? 1 : from + wall * (1 - from);
    if (onLeg(from, to) || wall === MISS) break;
    if (!meetWall(rocket, dt * (to - from), world)) return false;
    from = to;
    if (bounces + 1 < MAX_BOUNCES_PER_TICK) continue;
    from = 1;
    break;
  }
  rocket.x -= rocket.vx * dt * from;
  rocket.y -= rocket.vy * dt * from;
  return true;
}
