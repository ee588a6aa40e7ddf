/**
 * Follows a rocket that bounces or sticks through the rest of the tick in which it meets a wall. The rocket itself is
 * changed only once the tick's blasts are resolved, because they take every body to move in one straight line.
 */
import { bounce, MISS, type Point, raycast, stick, sweepCircle, sweepTerrain } from "#runtime";
import { DT, WALL_OFFSET } from "./rules.ts";
import type { ArenaRocket, Player, RocketWorld } from "./state.ts";

export interface Rebound {
  readonly rocket: ArenaRocket;
  /** How far through the tick the rocket first meets a wall, and where. */
  readonly fraction: number;
  readonly contact: Point;
  /** The rocket as it leaves its last wall. It is placed where that motion would have begun the tick. */
  readonly after: ArenaRocket;
  /** The player that the rocket strikes later in the tick, if any, and how far through the tick. */
  readonly strike: { readonly player: Player; readonly fraction: number } | undefined;
}

/** A corner takes two bounces. In a gap that takes more than this, the rocket waits out the tick. */
const MAX_BOUNCES_PER_TICK = 4;

/** Moves the rocket to just short of the wall, and bounces or sticks it. Returns false if it is inside a wall. */
function meetWall(rocket: ArenaRocket, seconds: number, world: RocketWorld): boolean {
  const { forward } = rocket;
  rocket.x += rocket.vx * seconds - forward.x * WALL_OFFSET;
  rocket.y += rocket.vy * seconds - forward.y * WALL_OFFSET;
  if (sweepTerrain(rocket.x, rocket.y, 0, 0, world, 0) !== MISS) return false;
  const ahead = { x: rocket.x + forward.x, y: rocket.y + forward.y };
  const { x, y } = raycast(world, rocket, ahead, 0, "walls", { left: 0 })?.normal ?? forward;
  // A wall with no thickness has the same normal on both of its sides.
  const normal = x * forward.x + y * forward.y > 0 ? { x: 0 - x, y: 0 - y } : { x, y };
  (rocket.airframe.onWall === "stick" ? stick : bounce)(rocket, normal);
  return true;
}

/** The first player in the way between two fractions of the tick. The rocket is where it is at the first of them. */
function findStrike(rocket: ArenaRocket, from: number, to: number, { players }: RocketWorld): Rebound["strike"] {
  let strike: Rebound["strike"];
  for (const player of players) {
    if (player.seat === rocket.seat) continue;
    const [x, y] = [rocket.x - player.x - player.vx * DT * from, rocket.y - player.y - player.vy * DT * from];
    const seconds = DT * (to - from);
    const touch = sweepCircle(
      x,
      y,
      (rocket.vx - player.vx) * seconds,
      (rocket.vy - player.vy) * seconds,
      player.radius,
    );
    const fraction = from + touch * (to - from);
    if (touch !== MISS && fraction < (strike?.fraction ?? MISS)) strike = { player, fraction };
  }
  return strike;
}

/** Returns undefined for a rocket that is inside a wall, which has no way out and explodes. */
export function followRebound(rocket: ArenaRocket, fraction: number, world: RocketWorld): Rebound | undefined {
  const after = { ...rocket, forward: { ...rocket.forward }, command: { ...rocket.command } };
  if (!meetWall(after, DT * fraction, world)) return undefined;
  const contact = { x: after.x, y: after.y };
  let from = fraction;
  let strike: Rebound["strike"];
  for (let bounces = 1; ; bounces++) {
    const seconds = DT * (1 - from);
    const wall = sweepTerrain(after.x, after.y, after.vx * seconds, after.vy * seconds, world, 0);
    const to = wall === MISS ? 1 : from + wall * (1 - from);
    strike = findStrike(after, from, to, world);
    if (strike || wall === MISS) break;
    if (!meetWall(after, DT * (to - from), world)) return undefined;
    from = to;
    if (bounces + 1 < MAX_BOUNCES_PER_TICK) continue;
    from = 1;
    break;
  }
  after.x -= after.vx * DT * from;
  after.y -= after.vy * DT * from;
  return { rocket, fraction, contact, after, strike };
}

export function applyRebound({ rocket, after }: Rebound): void {
  const { x, y, vx, vy, speed, isStuck, bounces, laggedAlong, laggedAcross } = after;
  Object.assign(rocket, { x, y, vx, vy, speed, isStuck, bounces, laggedAlong, laggedAcross });
  Object.assign(rocket.forward, after.forward);
  rocket.command.kind = after.command.kind;
}
