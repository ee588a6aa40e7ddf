import type Phaser from "phaser";
import { BLAST_RADIUS } from "../../sim/rules.ts";
import type { Blast, Frame } from "../messages.ts";
import { PALETTE } from "./palette.ts";

const LIFE_TICKS = 45;
const MAX_SHOWN = 100;
const SPARKS = 9;
/** A rocket that is shot down does not explode, and only pops. */
const POP_RADIUS = 28;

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

  /** The ring grows to exactly the reach of the splash. */
  draw(graphics: Phaser.GameObjects.Graphics, now: number, isCalm: boolean): void {
    for (const { blast, tick } of this.blasts) {
      const { x, y, color, rocket } = blast;
      const left = 1 - Math.max(0, now - tick) / LIFE_TICKS;
      const radius = (blast.reason === "shot-down" ? POP_RADIUS : BLAST_RADIUS) * (1 - 0.9 * left ** 4);
      graphics.fillStyle(color, 0.3 * left * left).fillCircle(x, y, radius);
      graphics.lineStyle(1 + 4 * left, color, 0.8 * left).strokeCircle(x, y, radius);
      if (isCalm) continue;
      graphics.fillStyle(PALETTE.flame, left ** 3).fillCircle(x, y, radius * 0.45 * left);
      graphics.lineStyle(2, PALETTE.flame, left);
      for (let spark = 0; spark < SPARKS; spark++) {
        const angle = rocket + spark * 2.4;
        const far = radius * (0.6 + ((rocket + spark * 7) % 5) * 0.1);
        const near = far * (1 - 0.35 * left);
        graphics.lineBetween(
          x + Math.cos(angle) * near,
          y + Math.sin(angle) * near,
          x + Math.cos(angle) * far,
          y + Math.sin(angle) * far,
        );
      }
    }
  }
}
