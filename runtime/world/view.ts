import { BodyTree } from "./body-tree.ts";
import type { Body, World } from "./types.ts";

/** Cache invalidation counters. When a counter changes, mods fetch their lists of bodies or of terrain again. */
export interface ViewVersions {
  readonly bodies: number;
  readonly terrain: number;
}

export type BodyKind = "player" | "rocket";

/** A body as a subject perceives it. Only a seeker's measurement has the fields that are added here. */
export interface PerceivedBody extends Body {
  /** The id that the game knows the measured body by. */
  readonly sourceId?: number;
  readonly seenAt?: number;
  readonly positionNoise?: number;
  readonly velocityNoise?: number;
}

/** The world as a subject perceives it at one moment. */
export interface WorldView {
  readonly world: World;
  readonly versions: ViewVersions;
  /** Whether `draw` is enabled. */
  readonly isDrawing: boolean;
  /** Whether a scan has to test for walls. A seeker has done so already, and with the true positions. */
  readonly needsOcclusionTest: boolean;
  /** The bodies that a scan has to try, in id order. Allies may be among them. */
  candidates(kind: BodyKind): readonly Body[];
  /** A spatial index of those bodies. */
  treeOf(kind: BodyKind): BodyTree;
  find(id: number): PerceivedBody | undefined;
}

/** A view of everything, exactly as it is. */
export class ExactView implements WorldView {
  readonly needsOcclusionTest = true;
  private readonly players: BodyTree;
  private readonly rockets: BodyTree;

  constructor(
    readonly world: World,
    readonly versions: ViewVersions,
    readonly isDrawing: boolean,
  ) {
    this.players = new BodyTree(world.players);
    this.rockets = new BodyTree(world.rockets);
  }

  candidates(kind: BodyKind): readonly Body[] {
    return kind === "player" ? this.world.players : this.world.rockets;
  }

  treeOf(kind: BodyKind): BodyTree {
    return kind === "player" ? this.players : this.rockets;
  }

  find(id: number): Body | undefined {
    return findById(this.world.players, id) ?? findById(this.world.rockets, id);
  }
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
