// Dijkstra's search over the corners of walls. It runs outwards from the goal, so the finished plan
// holds from wherever the rocket has got to by then.
import { type Vec, vec, type World } from "rocketthink/sdk";

/** How wide of a corner it aims, and how near a wall its path may come. The difference is room to turn in. */
const BERTH = 44;
const CLEARANCE = { radius: 12 };

export interface Corner {
  at: Vec;
  /** The length of the best way from here to the goal that is known so far. */
  cost: number;
  next?: Corner;
}

export interface Search {
  goal: Vec;
  open: Corner[];
  settled: Corner[];
}

export function isClear(world: World, from: Vec, to: Vec): boolean {
  return !world.raycast(from, to, CLEARANCE);
}

export function startSearch(world: World, goal: Vec): Search {
  const open: Corner[] = [{ at: goal, cost: 0 }];
  for (const { x, y, width, height } of world.walls) {
    for (const across of [x - BERTH, x + width + BERTH]) {
      for (const down of [y - BERTH, y + height + BERTH]) open.push({ at: vec(across, down), cost: Infinity });
    }
  }
  return { goal, open, settled: [] };
}

/** Settles the cheapest open corner. Returns false once there is none left that can be reached. */
export function searchOneCorner(world: World, { open, settled }: Search): boolean {
  const best = open.reduce<Corner | undefined>((a, b) => (a && a.cost <= b.cost ? a : b), undefined);
  if (!best || best.cost === Infinity) return false;
  open.splice(open.indexOf(best), 1);
  settled.push(best);
  for (const corner of open) {
    // A ray costs far more than a distance, so it is cast only when it could matter.
    const cost = best.cost + best.at.distanceTo(corner.at);
    if (cost < corner.cost && isClear(world, best.at, corner.at)) Object.assign(corner, { cost, next: best });
  }
  return true;
}

/** The corner in sight that gives the shortest way to the goal. */
export function bestCorner(world: World, { settled }: Search, from: Vec): Corner | undefined {
  const ways = settled.map((corner) => ({ corner, length: corner.cost + from.distanceTo(corner.at) }));
  return ways.sort((a, b) => a.length - b.length).find(({ corner }) => isClear(world, from, corner.at))?.corner;
}
