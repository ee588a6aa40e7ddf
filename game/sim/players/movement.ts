/** How players move. Velocity is settled before guidance runs, so a mod sees the move that is about to be made. */
import { clamp, length, type Point, type Rect, type Terrain } from "#runtime";
import { DT, RUN_ACCEL, RUN_SPEED, type Rules, SHOVE_DECAY } from "../rules.ts";
import type { Player } from "../state.ts";

/** Half a player's radius. Moves are split into steps no longer than this, so a player's centre cannot enter a wall. */
const MAX_SUBSTEP = 8;
/** In a corner, leaving one wall can mean entering another. */
const PUSH_OUT_PASSES = 2;

/** Moves a vector towards (x, y) by at most `step`. */
export function approach(vector: Point, x: number, y: number, step: number): void {
  const gap = length(x - vector.x, y - vector.y);
  vector.x = gap <= step ? x : vector.x + ((x - vector.x) / gap) * step;
  vector.y = gap <= step ? y : vector.y + ((y - vector.y) / gap) * step;
}

export function run(player: Player, moveX: number, moveY: number, { runAccel = RUN_ACCEL }: Rules): void {
  const scale = RUN_SPEED / Math.max(1, length(moveX, moveY));
  approach(player.drive, moveX * scale, moveY * scale, runAccel * DT);
}

function pushOutOf(wall: Rect, centre: Point, radius: number): boolean {
  const dx = centre.x - clamp(centre.x, wall.x, wall.x + wall.width);
  const dy = centre.y - clamp(centre.y, wall.y, wall.y + wall.height);
  if (dx * dx + dy * dy >= radius * radius) return false;
  const gap = length(dx, dy);
  if (gap > 0) {
    centre.x += (dx / gap) * (radius - gap);
    centre.y += (dy / gap) * (radius - gap);
    return true;
  }
  const nearer = (position: number, low: number, high: number): number =>
    position - low < high - position ? low : high;
  const x = nearer(centre.x, wall.x - radius, wall.x + wall.width + radius);
  const y = nearer(centre.y, wall.y - radius, wall.y + wall.height + radius);
  if (Math.abs(x - centre.x) < Math.abs(y - centre.y)) centre.x = x;
  else centre.y = y;
  return true;
}

const obstacles = new WeakMap<object, { readonly walls: object; readonly all: readonly Rect[] }>();

/** The rectangles that stop a player: the walls and the pits. The array is cached, since searches are keyed by it. */
export function obstaclesOf({ walls, pits }: Terrain): readonly Rect[] {
  if (!pits?.length) return walls;
  const known = obstacles.get(pits);
  if (known?.walls === walls) return known.all;
  const all = [...walls, ...pits];
  obstacles.set(pits, { walls, all });
  return all;
}

/** Pushes a circle out of the walls and the pits, and into the bounds. Returns whether the circle had to move. */
export function pushOut(centre: Point, radius: number, terrain: Terrain): boolean {
  const { bounds } = terrain;
  let moved = false;
  for (const wall of obstaclesOf(terrain)) moved = pushOutOf(wall, centre, radius) || moved;
  if (!bounds) return moved;
  const { x, y } = centre;
  centre.x = clamp(x, bounds.x + radius, bounds.x + bounds.width - radius);
  centre.y = clamp(y, bounds.y + radius, bounds.y + bounds.height - radius);
  return moved || centre.x !== x || centre.y !== y;
}

/** Takes from a drive the part that goes against an obstacle, which has pushed the player along (x, y). */
function stopAgainst(drive: Point, x: number, y: number): void {
  const along = drive.x * x + drive.y * y;
  if (along >= 0) return;
  const scale = along / (x * x + y * y);
  drive.x -= x * scale;
  drive.y -= y * scale;
}

/** Sets the velocity that takes the player, in one tick, to where walls and pits let them go. */
export function planMove(player: Player, terrain: Terrain & { readonly limits: Rules }): void {
  const { drive, knockback } = player;
  player.vx = drive.x + knockback.x;
  player.vy = drive.y + knockback.y;
  approach(knockback, 0, 0, SHOVE_DECAY * DT);

  const steps = Math.ceil((length(player.vx, player.vy) * DT) / MAX_SUBSTEP);
  const end = { x: player.x, y: player.y };
  let blocked = false;
  for (let step = 0; step < steps; step++) {
    end.x += (player.vx * DT) / steps;
    end.y += (player.vy * DT) / steps;
    for (let pass = 0; pass < PUSH_OUT_PASSES && pushOut(end, player.radius, terrain); pass++) blocked = true;
  }
  if (!blocked) return;
  const [vx, vy] = [(end.x - player.x) / DT, (end.y - player.y) / DT];
  // A runner who is slow to turn would otherwise stand at a wall until their drive into it had died away.
  if (terrain.limits.runAccel !== undefined) stopAgainst(drive, vx - player.vx, vy - player.vy);
  player.vx = vx;
  player.vy = vy;
}
