/**
 * Pathfinding for bots. A shortest path bends only at the corners of walls and pits, so the corners form a visibility graph, and
 * Floyd–Warshall precomputes the distance between every pair.
 */

import { gridOf, length, MISS, type Point, type Router, sweepBounds, type Terrain } from "#runtime";
import { obstaclesOf, pushOut } from "../players/movement.ts";
import { PLAYER_RADIUS } from "../rules.ts";

const CLEARANCE = PLAYER_RADIUS + 14;
/** Floyd–Warshall is O(n³). On a map with more corners than this, bots walk only to places that they can see. */
const MAX_CORNERS = 300;

export const distance = (a: Point, b: Point): number => length(a.x - b.x, a.y - b.y);

export function isInSight(from: Point, to: Point, terrain: Terrain, radius = 0): boolean {
  const { walls, bounds } = terrain;
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  if (bounds && sweepBounds(from.x, from.y, dx, dy, bounds, radius) !== MISS) return false;
  return !gridOf(walls).blocks(from.x, from.y, dx, dy, radius);
}

/** To a player who is walking, a pit is a wall. */
const walkingTerrainOf = (terrain: Terrain): Terrain =>
  terrain.pits?.length ? { walls: obstaclesOf(terrain), bounds: terrain.bounds } : terrain;

/** The radius is a little under a player's. Otherwise a player who is touching a wall could not walk anywhere. */
export const canWalk = (from: Point, to: Point, terrain: Terrain): boolean =>
  isInSight(from, to, walkingTerrainOf(terrain), PLAYER_RADIUS - 1);

/** What a mod is charged for a test of whether a player can walk a line, and for each pair of corners that is tried. */
const OPS = { walk: 20, walkPerWall: 1, pair: 1 };

export class Navigator implements Router {
  readonly corners: readonly Point[];
  private readonly terrain: Terrain;
  /** The length of the shortest path between each pair of corners. */
  private readonly lengths: Float64Array[];

  constructor(map: Terrain) {
    const { walls, bounds } = walkingTerrainOf(map);
    const terrain = { walls, bounds };
    const all = walls.flatMap(({ x, y, width, height }) =>
      [x - CLEARANCE, x + width + CLEARANCE].flatMap((cornerX) =>
        [y - CLEARANCE, y + height + CLEARANCE].map((cornerY) => ({ x: cornerX, y: cornerY })),
      ),
    );
    const corners =
      all.length > MAX_CORNERS ? [] : all.filter((corner) => !pushOut({ ...corner }, PLAYER_RADIUS, terrain));
    const lengths = corners.map((from) =>
      Float64Array.from(corners, (to) => (canWalk(from, to, terrain) ? distance(from, to) : MISS)),
    );
    for (const [via, onward] of lengths.entries()) {
      for (const row of lengths) {
        const toVia = row[via] ?? MISS;
        for (let to = 0; to < row.length; to++) row[to] = Math.min(row[to] ?? MISS, toVia + (onward[to] ?? MISS));
      }
    }
    this.terrain = terrain;
    this.corners = corners;
    this.lengths = lengths;
  }

  private reachable(from: Point): { corner: Point; index: number; length: number }[] {
    return this.corners.flatMap((corner, index) =>
      canWalk(from, corner, this.terrain) ? { corner, index, length: distance(from, corner) } : [],
    );
  }

  /** Returns the next waypoint on the way to `goal`, or undefined if there is no path. */
  nextWaypoint(from: Point, goal: Point, work = { left: 0 }): Point | undefined {
    const walkOps = OPS.walk + OPS.walkPerWall * this.terrain.walls.length;
    work.left -= walkOps;
    if (canWalk(from, goal, this.terrain)) return goal;
    const [firsts, lasts] = [this.reachable(from), this.reachable(goal)];
    work.left -= 2 * this.corners.length * walkOps + firsts.length * lasts.length * OPS.pair;
    let best: Point | undefined;
    let shortest = MISS;
    for (const first of firsts) {
      // Skips the corner that the bot is standing at. It ties with the next corner, and choosing it would stall the
      // bot.
      if (first.length < PLAYER_RADIUS / 2) continue;
      for (const last of lasts) {
        const total = first.length + (this.lengths[first.index]?.[last.index] ?? MISS) + last.length;
        if (total < shortest) [best, shortest] = [first.corner, total];
      }
    }
    return best;
  }
}

const navigators = new WeakMap<object, WeakMap<object, Navigator>>();

/** Returns a cached Navigator, which all the bots on the same terrain share. */
export function navigatorFor(terrain: Terrain): Navigator {
  const obstacles = obstaclesOf(terrain);
  const byBounds = navigators.get(obstacles) ?? new WeakMap<object, Navigator>();
  const key = terrain.bounds ?? obstacles;
  const navigator = byBounds.get(key) ?? new Navigator(terrain);
  navigators.set(obstacles, byBounds.set(key, navigator));
  return navigator;
}
