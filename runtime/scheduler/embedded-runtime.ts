/**
 * The runtime as another game gets it. The arena keeps its world as the searches need it, but another game's world is
 * input: it is checked, and its lists are put in order, before any mod sees it.
 */

import type { ParamValues } from "../loader/params.ts";
import { BODY, check, LIMITS, RECT, ROCKET, ROCKET_BODY, WORLD } from "../world/checks.ts";
import { type Body, END_REASONS, type Outcome, type Rect, type Rocket, type World } from "../world/types.ts";
import { ModRuntime } from "./mod-runtime.ts";
import type { Split } from "./runtime.ts";

function listOf<Item>(name: string, list: readonly Item[], fields: typeof BODY): readonly Item[] {
  if (!Array.isArray(list)) throw new TypeError(`${name} should be an array.`);
  for (const [index, item] of list.entries()) check(() => `${name}[${index}]`, item, fields);
  return list;
}

const isSameRect = (rect: Rect, other: Rect | undefined): boolean =>
  rect.x === other?.x && rect.y === other.y && rect.width === other.width && rect.height === other.height;

/** Returns `known` unless a rectangle differs. What the runtime and the mods make of the walls lasts as long as their array. */
function copyIfChanged(rects: readonly Rect[], known: readonly Rect[]): readonly Rect[] {
  if (rects.length === known.length && rects.every((rect, index) => isSameRect(rect, known[index]))) return known;
  return rects.map(({ x, y, width, height }) => ({ x, y, width, height }));
}

export class EmbeddedRuntime extends ModRuntime {
  private walls: readonly Rect[] = [];
  private bounds: readonly Rect[] = [];

  private accept(world: World): World {
    check(() => "world", world, WORLD);
    const { time, dt, limits, bounds } = world;
    check(() => "world.limits", limits, LIMITS);
    if (bounds) check(() => "world.bounds", bounds, RECT);
    this.walls = copyIfChanged(listOf("world.walls", world.walls, RECT), this.walls);
    this.bounds = copyIfChanged(bounds ? [bounds] : [], this.bounds);
    const ids = new Set<number>();
    const sorted = (bodies: readonly Body[]): Body[] => {
      for (const { id } of bodies) {
        if (ids.has(id)) throw new TypeError(`Two of the world's players and rockets have the id ${id}.`);
        ids.add(id);
      }
      return bodies.toSorted((a, b) => a.id - b.id);
    };
    const players = sorted(listOf("world.players", world.players, BODY));
    const rockets = sorted(listOf("world.rockets", world.rockets, ROCKET_BODY));
    return { time, dt, limits, walls: this.walls, bounds: this.bounds[0] ?? null, players, rockets };
  }

  override launch(id: string, rocket: Rocket, params?: ParamValues): void {
    check(() => "rocket", rocket, ROCKET);
    super.launch(id, rocket, params);
  }

  override guide(world: World): void {
    super.guide(this.accept(world));
  }

  override split(world: World, splits: readonly Split[]): void {
    for (const { fragments } of splits) listOf("fragments", fragments, ROCKET);
    super.split(this.accept(world), splits);
  }

  override end(rocket: Rocket, outcome: Outcome): void {
    if (!END_REASONS.includes(outcome?.reason))
      throw new TypeError(`outcome.reason should be one of ${END_REASONS.join(", ")}.`);
    if (outcome.victim) check(() => "outcome.victim", outcome.victim, outcome.victim.owner ? ROCKET_BODY : BODY);
    super.end(rocket, outcome);
  }

  override finish(world: World): void {
    super.finish(this.accept(world));
  }
}
