/** Who could come near what in this tick, so that collisions, fuses and blasts need not try every pair. */

import { BodyTree, length, type Point } from "#runtime";
import { DT } from "./rules.ts";
import type { ArenaRocket, RocketWorld } from "./state.ts";

/** With no more than this, trying them all is quicker. */
const FEW_ROCKETS = 24;
/** Far more than rounding can do. */
const PADDING = 1.001;

/** Good until the rockets move. Ask for enemies only once all have been steered. */
export class BroadPhase {
  private readonly rockets: readonly ArenaRocket[];
  private readonly tree: BodyTree<ArenaRocket>;
  private longestMove: number | undefined;

  /** For each player: x, y, and how far from there their edge can get. */
  private readonly reaches: number[] = [];

  constructor({ players, rockets }: RocketWorld) {
    for (const { x, y, vx, vy, radius } of players) this.reaches.push(x, y, (radius + length(vx, vy) * DT) * PADDING);
    this.rockets = rockets;
    this.tree = new BodyTree(rockets);
  }

  mayTouchPlayer({ x, y, vx, vy }: ArenaRocket): boolean {
    const { reaches } = this;
    const move = (Math.abs(vx) + Math.abs(vy)) * DT * PADDING;
    for (let at = 0; at < reaches.length; at += 3) {
      const dx = x - (reaches[at] as number);
      const dy = y - (reaches[at + 1] as number);
      const reach = move + (reaches[at + 2] as number);
      if (dx * dx + dy * dy <= reach * reach) return true;
    }
    return false;
  }

  /** In no order. It may give more than were asked for, allies too. */
  enemiesNear({ team }: ArenaRocket, { x, y }: Point, range: number): readonly ArenaRocket[] {
    const { rockets, tree } = this;
    if (rockets.length <= FEW_ROCKETS) return rockets;
    if (tree.enemiesOf(team).length === 0) return [];
    this.longestMove ??= rockets.reduce((longest, { vx, vy }) => Math.max(longest, length(vx, vy) * DT), 0);
    return tree.enemiesNear(team, x, y, (range + this.longestMove) * PADDING);
  }
}
