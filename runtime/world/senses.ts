/** The questions that a mod asks about the world. They are answered here, where geometry is cheap. */
import type { BlockedBy } from "../../sdk/index.ts";
import { MISS, sweepBounds, sweepCircle, sweepRect, sweepTerrain } from "./geometry.ts";
import { atan2, clamp, length } from "./math.ts";
import type { Body, Point, Rect, Rocket, World } from "./types.ts";

/** Keeps "inclusive" true of a target placed exactly on the edge of a cone, whatever the rounding. */
const ANGLE_SLACK = 1e-12;
/** Measuring and sorting one candidate takes about as long as this many sweeps. */
const CANDIDATE_WORK = 12;

/** Counts down in sweeps against one shape, each of which takes about as long as an op. */
export interface Work {
  left: number;
}

export interface ScanQuery {
  readonly bodies: readonly Body[];
  readonly range: number;
  readonly halfAngle: number;
  readonly blockedBy: BlockedBy;
  readonly limit: number;
}

export interface Sighting {
  readonly body: Body;
  readonly distance: number;
  readonly angle: number;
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

function canSee(world: World, from: Point, target: Body, blockedBy: BlockedBy, work: Work): boolean {
  if (blockedBy === "nothing") return true;
  const dx = target.x - from.x;
  const dy = target.y - from.y;
  work.left -= world.walls.length;
  if (sweepTerrain(from.x, from.y, dx, dy, world, 0) !== MISS) return false;
  if (blockedBy === "walls") return true;
  work.left -= world.players.length;
  return world.players.every((other) => other === target || sweepBody(from, dx, dy, other, 0) === MISS);
}

const nearestFirst = (a: Sighting, b: Sighting): number => a.distance - b.distance || a.body.id - b.body.id;

/** Stops early once the work runs out, since the call that asked is then about to be stopped. */
export function scan(world: World, rocket: Rocket, query: ScanQuery, work: Work): Sighting[] {
  const { forward } = rocket;
  const candidates: Sighting[] = [];
  work.left -= query.bodies.length;
  for (const body of query.bodies) {
    if (body.team === rocket.team) continue;
    const dx = body.x - rocket.x;
    const dy = body.y - rocket.y;
    const distance = length(dx, dy);
    if (distance > query.range) continue;
    work.left -= CANDIDATE_WORK;
    const angle = atan2(Math.abs(forward.x * dy - forward.y * dx), forward.x * dx + forward.y * dy);
    if (angle <= query.halfAngle + ANGLE_SLACK) candidates.push({ body, distance, angle });
  }
  const seen: Sighting[] = [];
  for (const candidate of candidates.sort(nearestFirst)) {
    if (seen.length + 1 > query.limit || work.left < 0) break;
    if (canSee(world, rocket, candidate.body, query.blockedBy, work)) seen.push(candidate);
  }
  return seen;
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
  work.left -= world.walls.length + players.length;
  if (world.bounds) consider(world.bounds, sweepBounds(from.x, from.y, dx, dy, world.bounds, radius));
  for (const wall of world.walls) consider(wall, sweepRect(from.x, from.y, dx, dy, wall, radius));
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
