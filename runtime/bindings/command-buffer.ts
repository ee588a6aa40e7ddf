import { setCommand } from "../world/steering.ts";
import type { Command, Point, Rocket, World } from "../world/types.ts";
import { findBody } from "../world/view.ts";

const LOCK_UNCHANGED = -1;

/** Holds what a hook asks of its rocket until the hook has returned, so that a hook that fails changes nothing. */
export class CommandBuffer {
  lock = LOCK_UNCHANGED;
  detonate = false;
  private kind: Command["kind"] | undefined = undefined;
  private x = Number.NaN;
  private y = Number.NaN;

  clear(): void {
    this.kind = undefined;
    this.lock = LOCK_UNCHANGED;
    this.detonate = false;
  }

  /** Returns whether the command is valid. An invalid command is not recorded. */
  steer(kind: Command["kind"], { x, y }: Point): boolean {
    if (!Number.isFinite(x) || !Number.isFinite(y) || (kind === "steerAlong" && x === 0 && y === 0)) return false;
    this.kind = kind;
    this.x = x;
    this.y = y;
    return true;
  }

  applyTo(rocket: Rocket, world: World): void {
    if (this.kind) setCommand(rocket.command, this.kind, this.x, this.y);
    if (this.lock !== LOCK_UNCHANGED) rocket.lock = this.lock === 0 ? 0 : (findBody(world, this.lock)?.id ?? 0);
    if (this.detonate) rocket.detonating = true;
  }
}
