import { MutablePoint } from "../common/math.ts";
import { type Pilot, PRESSES } from "../world/subject.ts";

/** A pilot's command buffer. A point whose `x` is NaN has not been set. */
export class PilotCommands {
  readonly move = new MutablePoint();
  readonly aim = new MutablePoint();
  trigger: boolean | undefined = undefined;
  /** A bit for each of PRESSES. */
  presses = 0;

  clear(): void {
    this.move.x = this.aim.x = Number.NaN;
    this.trigger = undefined;
    this.presses = 0;
  }

  applyTo({ controls }: Pilot): void {
    const { move, aim, trigger, presses } = this;
    if (!Number.isNaN(move.x)) [controls.moveX, controls.moveY] = [move.x, move.y];
    if (!Number.isNaN(aim.x)) [controls.aimX, controls.aimY] = [aim.x, aim.y];
    controls.trigger = trigger ?? controls.trigger;
    for (let bit = 0; presses >> bit !== 0; bit++)
      if (presses & (1 << bit)) controls[PRESSES[bit] as (typeof PRESSES)[number]] = true;
  }
}
