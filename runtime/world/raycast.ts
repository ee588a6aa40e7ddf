/** Lines of sight and rays, with the work that each takes. */
import type { BlockedBy } from "../../sdk/index.ts";
import { clamp, length } from "../common/math.ts";
import { MISS, sweepBounds, sweepCircle } from "./geometry.ts";
import type { Body, Point, Rect, World } from "./types.ts";
import { gridOf } from "./wall-grid.ts";

/** Counts down in sweeps against one shape, each of which takes about as long as an op. */
export interface Work {
  left: number;
}

export interface RayHit {
  readonly point: Point;
  readonly normal: Point;
  readonly distance: number;
  readonly body: Body | undefined;
}

/** A body that contains the start of a ray never blocks it, or a rocket could not see out of its owner. */
function sweepBody(from: Point, dx: number, dy: number, body: Body, radius: number): number {
  const x = from.x - body.x;
  const y = from.y - body.y;
  return x * x + y * y <= body.radius * body.radius ? MISS : sweepCircle(x, y, dx, dy, body.radius + radius);
}

export function canSee(world: World, from: Point, target: Body, blockedBy: BlockedBy, work: Work): boolean {
  if (blockedBy === "nothing") return true;
  const dx = target.x - from.x;
  const dy = target.y - from.y;
  if (world.bounds && sweepBounds(from.x, from.y, dx, dy, world.bounds, 0) !== MISS) return false;
  if (world.walls.length > 0) {
    const grid = gridOf(world.walls);
    const isHidden = grid.sweep(from.x, from.y, dx, dy, 0, true) !== MISS;
    work.left -= grid.work;
    if (isHidden) return false;
  }
  if (blockedBy === "walls") return true;
  work.left -= world.players.length;
  for (const other of world.players) if (other !== target && sweepBody(from, dx, dy, other, 0) !== MISS) return false;
  return true;
}

function unit(x: number, y: number): Point {
  const size = length(x, y);
  return size === 0 ? { x: 0, y: 0 } : { x: x / size, y: y / size };
}

/** The normal, pointing out, of the side of a rectangle that a point is nearest to. */
function nearestSide(point: Point, rect: Rect, outwards: 1 | -1): Point {
  const fromCentreX = point.x - (rect.x + rect.width / 2);
  const fromCentreY = point.y - (rect.y + rect.height / 2);
  return Math.abs(fromCentreX) - rect.width / 2 >= Math.abs(fromCentreY) - rect.height / 2
    ? { x: fromCentreX < 0 ? -outwards : outwards, y: 0 }
    : { x: 0, y: fromCentreY < 0 ? -outwards : outwards };
}

function wallNormal(point: Point, wall: Rect, radius: number): Point {
  const x = point.x - clamp(point.x, wall.x, wall.x + wall.width);
  const y = point.y - clamp(point.y, wall.y, wall.y + wall.height);
  return radius > 0 && x !== 0 && y !== 0 ? unit(x, y) : nearestSide(point, wall, 1);
}

export function raycast(
  world: World,
  from: Point,
  to: Point,
  radius: number,
  blockedBy: BlockedBy,
  work: Work,
): RayHit | undefined {
  if (blockedBy === "nothing") return undefined;
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  let first = MISS;
  let struck: Rect | Body | undefined;
  const consider = (shape: Rect | Body, fraction: number): void => {
    if (fraction < first) [first, struck] = [fraction, shape];
  };
  const players = blockedBy === "bodies" ? world.players : [];
  const grid = gridOf(world.walls);
  if (world.bounds) consider(world.bounds, sweepBounds(from.x, from.y, dx, dy, world.bounds, radius));
  const toWall = grid.sweep(from.x, from.y, dx, dy, radius);
  if (toWall !== MISS) consider(world.walls[grid.struck] as Rect, toWall);
  work.left -= grid.work + players.length;
  for (const player of players) consider(player, sweepBody(from, dx, dy, player, radius));
  if (!struck) return undefined;

  const point = { x: from.x + dx * first, y: from.y + dy * first };
  const distance = length(dx, dy) * first;
  if ("id" in struck) return { point, distance, normal: unit(point.x - struck.x, point.y - struck.y), body: struck };
  const normal = struck === world.bounds ? nearestSide(point, struck, -1) : wallNormal(point, struck, radius);
  return { point, distance, normal, body: undefined };
}

/** A binary search of bodies in id order. */
export function findById<Found extends Body>(bodies: readonly Found[], id: number): Found | undefined {
  let low = 0;
  let high = bodies.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const body = bodies[middle];
    if (!body || body.id === id) return body;
    if (body.id < id) low = middle + 1;
    else high = middle - 1;
  }
  return undefined;
}

export function findBody({ players, rockets }: World, id: number): Body | undefined {
  return findById(players, id) ?? findById(rockets, id);
}
