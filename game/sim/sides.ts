/** The sides of a map that pits divide: groups of spawn points between which no player can run. */

import type { Point, Rect, Terrain } from "#runtime";
import { obstaclesOf } from "./players/movement.ts";
import { PLAYER_RADIUS } from "./rules.ts";

export interface SpawnTerrain extends Terrain {
  readonly spawns: readonly Readonly<Point>[];
}

/** Half the width of a square that fits inside a player. No player passes a gap that this square cannot. */
const HALF_WIDTH = Math.floor(PLAYER_RADIUS * Math.SQRT1_2);
const ENDLESS: Rect = { x: -1e9, y: -1e9, width: 2e9, height: 2e9 };

interface Box {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** A free span of one vertical strip, and a node of a disjoint-set forest. */
interface Span {
  readonly top: number;
  readonly bottom: number;
  parent?: Span;
}

function grow({ x, y, width, height }: Rect, by: number): Box {
  return { left: x - by, right: x + width + by, top: y - by, bottom: y + height + by };
}

function rootOf(span: Span): Span {
  let node = span;
  for (; node.parent; node = node.parent) node.parent = node.parent.parent ?? node.parent;
  return node;
}

/** @param boxes In order of their tops. */
function freeSpansAt(x: number, boxes: readonly Box[], field: Box): Span[] {
  const spans: Span[] = [];
  let top = field.top;
  for (const box of boxes) {
    if (x < box.left || x >= box.right || box.top >= field.bottom) continue;
    if (box.top > top) spans.push({ top, bottom: box.top });
    top = Math.max(top, box.bottom);
  }
  return top < field.bottom ? [...spans, { top, bottom: field.bottom }] : spans;
}

/** Joins the spans of two neighbouring strips that overlap. */
function join(before: readonly Span[], after: readonly Span[]): void {
  for (let [i, j] = [0, 0]; i < before.length && j < after.length; ) {
    const [a, b] = [before[i] as Span, after[j] as Span];
    if (a.top < b.bottom && b.top < a.bottom && rootOf(a) !== rootOf(b)) rootOf(b).parent = rootOf(a);
    if (a.bottom < b.bottom) i++;
    else j++;
  }
}

/** Sweeps a line across the map, and groups the spawn points by the connected region that each is in. */
function groupSpawns(terrain: SpawnTerrain): Point[][] {
  const field = grow(terrain.bounds ?? ENDLESS, -HALF_WIDTH);
  const boxes = obstaclesOf(terrain)
    .map((obstacle) => grow(obstacle, HALF_WIDTH))
    .sort((a, b) => a.top - b.top);
  const inner = boxes.flatMap(({ left, right }) => [left, right]).filter((x) => x > field.left && x < field.right);
  const edges = [...new Set([field.left, ...inner])].sort((a, b) => a - b);
  const spanOf = new Map<Point, Span | undefined>();
  let before: Span[] = [];
  for (const [index, left] of edges.entries()) {
    const spans = freeSpansAt(left, boxes, field);
    join(before, spans);
    before = spans;
    for (const spawn of terrain.spawns) {
      if (spawn.x < left || spawn.x >= (edges[index + 1] ?? field.right)) continue;
      spanOf.set(
        spawn,
        spans.find(({ top, bottom }) => top <= spawn.y && spawn.y <= bottom),
      );
    }
  }
  const groups = new Map<Span | undefined, Point[]>();
  for (const spawn of terrain.spawns) {
    const span = spanOf.get(spawn);
    const region = span && rootOf(span);
    groups.set(region, [...(groups.get(region) ?? []), spawn]);
  }
  return [...groups.values()];
}

/** Returns each side's spawn points, in the map's order. A map with no pits has one side. */
export function sidesOf(terrain: SpawnTerrain): readonly (readonly Point[])[] {
  return terrain.pits?.length && terrain.spawns.length > 1 ? groupSpawns(terrain) : [terrain.spawns];
}

export const isDivided = (terrain: SpawnTerrain): boolean => sidesOf(terrain).length > 1;
