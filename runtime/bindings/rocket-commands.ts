import { setCommand } from "../world/steering.ts";
import type { Command, Point, Rocket } from "../world/types.ts";
import type { WorldView } from "../world/view.ts";

const LOCK_UNCHANGED = -1;

const isFinitePoint = ({ x, y }: Point): boolean => Number.isFinite(x) && Number.isFinite(y);
const isDirection = (point: Point): boolean => isFinitePoint(point) && (point.x !== 0 || point.y !== 0);

/** A rocket's command buffer. */
export class RocketCommands {
  lock = LOCK_UNCHANGED;
  detonate = false;
  /** The number of fragments, or 0. */
  split = 0;
  private releasing: Point | undefined = undefined;
  private kind: Command["kind"] | undefined = undefined;
  private x = Number.NaN;
  private y = Number.NaN;

  clear(): void {
    this.kind = this.releasing = undefined;
    this.lock = LOCK_UNCHANGED;
    this.detonate = false;
    this.split = 0;
  }

  /** Returns whether the command is valid. An invalid command is not recorded. */
  steer(kind: Command["kind"], vector: Point): boolean {
    if (!(kind === "steerAlong" ? isDirection(vector) : isFinitePoint(vector))) return false;
    this.kind = kind;
    this.x = vector.x;
    this.y = vector.y;
    return true;
  }

  /** Returns whether the direction is valid. */
  release(direction: Point): boolean {
    if (!isDirection(direction)) return false;
    const unit: Command = { kind: "steerAlong", x: 0, y: 0 };
    setCommand(unit, "steerAlong", direction.x, direction.y);
    this.releasing = { x: unit.x, y: unit.y };
    return true;
  }

  applyTo(rocket: Rocket, view: WorldView): void {
    if (this.kind) setCommand(rocket.command, this.kind, this.x, this.y);
    if (this.lock !== LOCK_UNCHANGED) {
      const body = this.lock === 0 ? undefined : view.find(this.lock);
      rocket.lock = body?.sourceId ?? body?.id ?? 0;
    }
    if (this.detonate) rocket.detonating = true;
    if (this.split > 0) rocket.splitting = this.split;
    if (this.releasing && rocket.isStuck) rocket.releasing = this.releasing;
  }
}
