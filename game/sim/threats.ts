/** Which rocket is after a player: what the lock detector beeps for, and what bots dodge. */

import { length, nearestFraction } from "#runtime";
import type { ArenaRocket, MatchView, Player } from "./state.ts";

/** A rocket that will pass this near is a danger whatever it meant to do. */
const NEAR_MISS = 70;
const NOTICEABLE_ACCEL = 60;
/** The cosine of the widest angle off its nose at which a turning rocket is taken to be after someone. */
const HUNTING_CONE = 0.5;

/** A mod need not call `lock`, so a rocket also gives itself away by its course or by the way that it turns. */
function isAfter(rocket: ArenaRocket, player: Player, range: number): boolean {
  if (rocket.lock === player.id) return true;
  const [x, y] = [player.x - rocket.x, player.y - rocket.y];
  const [vx, vy] = [player.vx - rocket.vx, player.vy - rocket.vy];
  const seconds = nearestFraction(x, y, vx, vy);
  if (seconds <= 0) return false;
  const [missX, missY] = [x + vx * seconds, y + vy * seconds];
  const miss = length(missX, missY);
  if (miss < NEAR_MISS) return true;
  const { acceleration, forward } = rocket;
  const isAhead = forward.x * x + forward.y * y > HUNTING_CONE * range;
  const turn = forward.x * acceleration.y - forward.y * acceleration.x;
  const isPursuing = Math.abs(turn) > NOTICEABLE_ACCEL && turn * (forward.x * y - forward.y * x) > 0;
  const isLeading = acceleration.x * missX + acceleration.y * missY > NOTICEABLE_ACCEL * miss;
  return isAhead && (isPursuing || isLeading);
}

/** The nearest enemy rocket that is after this player. */
export function detectThreat(
  player: Player,
  view: MatchView,
  within = Number.POSITIVE_INFINITY,
): ArenaRocket | undefined {
  let threat: ArenaRocket | undefined;
  let nearest = within;
  for (const rocket of view.rockets) {
    if (rocket.team === player.team) continue;
    const range = length(rocket.x - player.x, rocket.y - player.y);
    if (range < nearest && isAfter(rocket, player, range)) [threat, nearest] = [rocket, range];
  }
  return threat;
}
