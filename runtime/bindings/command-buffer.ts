/** What a hook sees, and what it may ask of its rocket. */
import { BodyTree } from "../world/body-tree.ts";
import { findBody } from "../world/raycast.ts";
import type { Sky } from "../world/scan.ts";
import { setCommand } from "../world/steering.ts";
import type { Command, Rocket, World } from "../world/types.ts";

/** Each changes when what a mod may have kept is out of date: `moment` when bodies may have moved. */
export interface Stamps {
  readonly moment: number;
  readonly terrain: number;
}

/** What all of a tick's calls see. */
export interface Scene extends Sky, Stamps {
  readonly drawing: boolean;
}

export function createScene(world: World, { moment, terrain }: Stamps, drawing: boolean): Scene {
  return {
    world,
    players: new BodyTree(world.players),
    rockets: new BodyTree(world.rockets),
    moment,
    terrain,
    drawing,
  };
}

const LOCK_UNCHANGED = -1;

/** They wait here until the hook has returned, so that one that fails changes nothing. */
export class Orders {
  kind: Command["kind"] | undefined = undefined;
  x = Number.NaN;
  y = Number.NaN;
  lock = LOCK_UNCHANGED;
  detonate = false;

  clear(): void {
    this.kind = undefined;
    this.lock = LOCK_UNCHANGED;
    this.detonate = false;
  }

  applyTo(rocket: Rocket, world: World): void {
    if (this.kind) setCommand(rocket.command, this.kind, this.x, this.y);
    if (this.lock !== LOCK_UNCHANGED) rocket.lock = this.lock === 0 ? 0 : (findBody(world, this.lock)?.id ?? 0);
    if (this.detonate) rocket.detonating = true;
  }
}
