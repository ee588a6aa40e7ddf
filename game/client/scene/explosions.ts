import type { Blast, Frame } from "../../session/frame.ts";
import { PALETTE } from "./palette.ts";
import type { ShapeBatch } from "./shapes.ts";

const LIFE_TICKS = 45;
const MAX_SHOWN = 100;
const FULL_STRENGTH_UP_TO = 16;
const SPARKS = 9;
const POP_RADIUS = 28;

/** A rocket that is shot down or splits does not explode, and only pops. */
export const isPop = ({ reason }: Blast): boolean => reason === "shot-down" || reason === "split";

export class Explosions {
  private blasts: { blast: Blast; tick: number }[] = [];

  private tick = -1;

  clear(): void {
    this.blasts = [];
    this.tick = -1;
  }

  record({ tick, blasts }: Frame): void {
    if (tick === this.tick) return;
    this.tick = tick;
    if (this.blasts.length + blasts.length === 0) return;
    const alive = this.blasts.filter((shown) => tick - shown.tick < LIFE_TICKS);
    this.blasts = [...alive, ...blasts.map((blast) => ({ blast, tick }))].slice(-MAX_SHOWN);
  }

  /** Each explosion's ring grows to exactly the radius of its splash damage. */
  draw(shapes: ShapeBatch, now: number, blastRadius: number, isMotionReduced: boolean): void {
    // Explosions are fainter when there are many, because at full strength they would hide the rockets.
    const strength = Math.min(1, FULL_STRENGTH_UP_TO / this.blasts.length);
    for (const { blast, tick } of this.blasts) {
      const { x, y, color, rocket } = blast;
      const left = 1 - Math.max(0, now - tick) / LIFE_TICKS;
      const radius = (isPop(blast) ? POP_RADIUS : blastRadius) * (1 - 0.9 * left ** 4);
      const edge = 0.5 + 2 * left;
      shapes.ring(x, y, 0, radius, color, 0.3 * left * left * strength);
      shapes.ring(x, y, radius - edge, radius + edge, color, 0.8 * left * strength);
      if (isMotionReduced) continue;
      shapes.ring(x, y, 0, radius * 0.45 * left, PALETTE.flame, left ** 3 * Math.sqrt(strength));
      for (let spark = 0; spark < SPARKS * strength; spark++) {
        const angle = rocket + spark * 2.4;
        const far = radius * (0.6 + ((rocket + spark * 7) % 5) * 0.1);
        const near = far * (1 - 0.35 * left);
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        shapes.stroke(x + cos * near, y + sin * near, x + cos * far, y + sin * far, 1, 1, PALETTE.flame, left);
      }
    }
  }
}
