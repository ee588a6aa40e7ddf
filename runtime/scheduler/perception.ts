import { BodyTree } from "../world/body-tree.ts";
import type { Rocket, Terrain, World } from "../world/types.ts";
import type { ViewVersions, WorldView } from "../world/view.ts";

export interface PerceptionSnapshot {
  /** Absent before the first tick. */
  readonly versions: ViewVersions | undefined;
  readonly isDrawing: boolean;
}

/** Decides what each rocket perceives. Every SDK query is answered from `viewFor`, never from the game's own world. */
export class Perception {
  isDrawing = false;
  private view: WorldView | undefined;
  private terrain: Terrain | undefined;

  get time(): number {
    return this.view?.world.time ?? 0;
  }

  /** Call whenever bodies may have moved. */
  update(world: World): void {
    const { bodies = 0, terrain = 0 } = this.view?.versions ?? {};
    const isSameTerrain = world.walls === this.terrain?.walls && world.bounds === this.terrain.bounds;
    this.setView(world, { bodies: bodies + 1, terrain: isSameTerrain ? terrain : terrain + 1 });
  }

  private setView(world: World, versions: ViewVersions): void {
    const [players, rockets] = [new BodyTree(world.players), new BodyTree(world.rockets)];
    this.view = { world, players, rockets, versions, isDrawing: this.isDrawing };
    this.terrain = { walls: world.walls, bounds: world.bounds };
  }

  /** Every rocket perceives the whole world exactly, so all of them share one view. */
  viewFor(_rocket: Rocket): WorldView {
    return this.view as WorldView;
  }

  snapshot(): PerceptionSnapshot {
    return { versions: this.view?.versions, isDrawing: this.isDrawing };
  }

  restore({ versions, isDrawing }: PerceptionSnapshot, world: World): void {
    this.isDrawing = isDrawing;
    if (versions) this.setView(world, versions);
  }
}
