/** What a wall does to a rocket that does not explode on it. `normal` is the unit vector out of the wall. */
import type { Point, Rocket } from "./types.ts";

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
