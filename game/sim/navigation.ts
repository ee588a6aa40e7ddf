/** Shortest ways round walls, for bots. Such a way bends only at corners, so those are the whole graph. */

import { length, MISS, type Point, sweepTerrain, type Terrain } from "#runtime";
import { pushOut } from "./movement.ts";
import { PLAYER_RADIUS } from "./rules.ts";

const BERTH = PLAYER_RADIUS + 14;
/** Joining corners takes the cube of their number. On a map with more, bots go only where they can see. */
const MAX_CORNERS = 300;

export const distance = (a: Point, b: Point): number => length(a.x - b.x, a.y - b.y);

export function isInSight(from: Point, to: Point, terrain: Terrain, radius = 0): boolean {
  return sweepTerrain(from.x, from.y, to.x - from.x, to.y - from.y, terrain, radius) === MISS;
}

/** A little under a player's radius, or one who is touching a wall could go nowhere. */
export const canWalk = (from: Point, to: Point, terrain: Terrain): boolean =>
  isInSight(from, to, terrain, PLAYER_RADIUS - 1);

export class Navigator {
  readonly corners: readonly Point[];
  private readonly terrain: Terrain;
  /** The length of the shortest way between each pair of corners. */
  private readonly lengths: Float64Array[];

  constructor({ walls, bounds }: Terrain) {
    const terrain = { walls, bounds };
    const all = walls.flatMap(({ x, y, width, height }) =>
      [x - BERTH, x + width + BERTH].flatMap((across) =>
        [y - BERTH, y + height + BERTH].map((down) => ({ x: across, y: down })),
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

  /** Where to walk next, or undefined if there is no way. */
  nextStop(from: Point, goal: Point): Point | undefined {
    if (canWalk(from, goal, this.terrain)) return goal;
    const lasts = this.reachable(goal);
    let best: Point | undefined;
    let shortest = MISS;
    for (const first of this.reachable(from)) {
      // The corner that one is standing at ties with the one after it, and must not win.
      if (first.length < PLAYER_RADIUS / 2) continue;
      for (const last of lasts) {
        const whole = first.length + (this.lengths[first.index]?.[last.index] ?? MISS) + last.length;
        if (whole < shortest) [best, shortest] = [first.corner, whole];
      }
    }
    return best;
  }
}

const navigators = new WeakMap<object, WeakMap<object, Navigator>>();

/** Bots on the same terrain share one. */
export function navigatorFor(terrain: Terrain): Navigator {
  const byBounds = navigators.get(terrain.walls) ?? new WeakMap<object, Navigator>();
  const key = terrain.bounds ?? terrain.walls;
  const navigator = byBounds.get(key) ?? new Navigator(terrain);
  navigators.set(terrain.walls, byBounds.set(key, navigator));
  return navigator;
}
