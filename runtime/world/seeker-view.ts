import { BodyTree } from "./body-tree.ts";
import type { Seekers } from "./seeker.ts";
import type { Subject } from "./subject.ts";
import type { Body, Limits, Rect, World } from "./types.ts";
import {
  type BodyKind,
  type ExactView,
  findById,
  type PerceivedBody,
  type ViewVersions,
  type WorldView,
} from "./view.ts";

/** One subject's view through its seeker: its allies and the walls as they are, and its enemies as last measured. */
export class SeekerView implements WorldView, World {
  readonly needsOcclusionTest = false;
  readonly world: World = this;
  readonly isDrawing: boolean;
  readonly time: number;
  readonly dt: number;
  readonly limits: Limits;
  readonly walls: readonly Rect[];
  readonly bounds: Rect | null;
  private knownPlayers: readonly Body[] | undefined = undefined;

  constructor(
    private readonly exact: ExactView,
    private readonly seekers: Seekers,
    readonly subject: Subject,
    readonly versions: ViewVersions,
  ) {
    const { world } = exact;
    this.isDrawing = exact.isDrawing;
    this.time = world.time;
    this.dt = world.dt;
    this.limits = world.limits;
    this.walls = world.walls;
    this.bounds = world.bounds;
  }

  get pits(): World["pits"] {
    return this.exact.world.pits;
  }

  get router(): World["router"] {
    return this.exact.world.router;
  }

  private withAllies(kind: BodyKind): Body[] {
    const allies = this.exact.treeOf(kind).boxOf(this.subject.team).bodies;
    return [...allies, ...this.candidates(kind)].sort((a, b) => a.id - b.id);
  }

  get players(): readonly Body[] {
    this.knownPlayers ??= this.withAllies("player");
    return this.knownPlayers;
  }

  get rockets(): readonly Body[] {
    return this.withAllies("rocket");
  }

  candidates(kind: BodyKind): readonly Body[] {
    return this.seekers.contactsOf(this.subject.id, kind);
  }

  treeOf(kind: BodyKind): BodyTree {
    return new BodyTree(this.candidates(kind));
  }

  find(id: number): PerceivedBody | undefined {
    const body = this.exact.find(id);
    if (body?.team === this.subject.team) return body;
    const player = findById(this.candidates("player"), id);
    // Looking in the sample first saves measuring every rocket in view when a player is out of sight.
    return player ?? (findById(this.seekers.sample.rockets, id) && findById(this.candidates("rocket"), id));
  }
}
