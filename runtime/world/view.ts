import type { BodyTree } from "./body-tree.ts";
import type { Body, World } from "./types.ts";

/** Cache invalidation counters. When a counter changes, mods fetch their lists of bodies or of terrain again. */
export interface ViewVersions {
  readonly bodies: number;
  readonly terrain: number;
}

/** The world as a rocket perceives it at one moment, with a spatial index of each kind of body. */
export interface WorldView {
  readonly world: World;
  readonly players: BodyTree;
  readonly rockets: BodyTree;
  readonly versions: ViewVersions;
  /** Whether `draw` is enabled. */
  readonly isDrawing: boolean;
}

/** An embedding game's bodies are told apart by `owner`, because the game may use a `kind` field for its own ends. */
export const isRocket = (body: Body): boolean => body.owner !== undefined;

/** A binary search of bodies that are in id order. */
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
