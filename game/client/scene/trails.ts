/** Smoke trails. They age by the match's ticks, so a paused game keeps each law's curve on the screen. */
import type Phaser from "phaser";
import { type Frame, ROCKET, TRAIL_TICKS } from "../messages.ts";

const TICKS_PER_POINT = 3;
const CAPACITY = TRAIL_TICKS / TICKS_PER_POINT + 2;
/** A trail is drawn in this many stretches, each wider and fainter than the one before. */
const BANDS = 10;
/** With more rockets than this affords, trails get coarser and then shorter. */
const SEGMENT_BUDGET = 5000;
const COARSEST_STRIDE = 4;

class Trail {
  /** A ring of x, y and tick. */
  readonly points = new Float32Array(CAPACITY * 3);
  count = 0;
  color = 0;
  lastSeen = 0;

  /** A column of the point that is `back` places behind the newest. */
  at(back: number, column: 0 | 1 | 2): number {
    return this.points[((this.count - 1 - back) % CAPACITY) * 3 + column] ?? 0;
  }

  /** The newest point rides with the rocket until it is far enough from the one before to be left behind. */
  moveTo(x: number, y: number, tick: number): void {
    if (this.count < 2 || this.at(0, 2) - this.at(1, 2) >= TICKS_PER_POINT) this.count++;
    const index = ((this.count - 1) % CAPACITY) * 3;
    this.points[index] = x;
    this.points[index + 1] = y;
    this.points[index + 2] = tick;
    this.lastSeen = tick;
  }
}

export class Trails {
  private readonly trails = new Map<number, Trail>();
  private readonly spare: Trail[] = [];
  private tick = 0;

  clear(): void {
    this.trails.clear();
    this.tick = -1;
  }

  record({ tick, rockets, blasts }: Frame): void {
    if (tick === this.tick) return;
    this.tick = tick;
    for (let row = 0; row < rockets.length; row += ROCKET.length) {
      const id = rockets[row + ROCKET.id] ?? 0;
      let trail = this.trails.get(id);
      if (!trail) {
        trail = this.spare.pop() ?? new Trail();
        trail.count = 0;
        trail.color = rockets[row + ROCKET.color] ?? 0;
        this.trails.set(id, trail);
      }
      trail.moveTo(rockets[row + ROCKET.x] ?? 0, rockets[row + ROCKET.y] ?? 0, tick);
    }
    for (const { rocket, x, y } of blasts) this.trails.get(rocket)?.moveTo(x, y, tick);
    // Here and not in `draw`, which a hidden tab never calls.
    if (tick % TICKS_PER_POINT === 0) this.trails.forEach(this.dropIfFaded);
  }

  private readonly dropIfFaded = (trail: Trail, id: number): void => {
    if (this.tick - trail.lastSeen < TRAIL_TICKS) return;
    this.trails.delete(id);
    this.spare.push(trail);
  };

  draw(graphics: Phaser.GameObjects.Graphics, zoom: number): void {
    const affordable = Math.max(2, Math.floor(SEGMENT_BUDGET / (this.trails.size || 1)));
    const stride = Math.min(Math.ceil(CAPACITY / affordable), COARSEST_STRIDE);
    const life = Math.min(TRAIL_TICKS, affordable * stride * TICKS_PER_POINT);
    const hasSmoke = affordable >= 2 * CAPACITY;
    for (const trail of this.trails.values()) {
      if (hasSmoke) this.drawTrail(graphics, trail, stride, life, 5, 16, 0.16);
      this.drawTrail(graphics, trail, stride, life, 2 / zoom, 0, 0.95);
    }
  }

  private drawTrail(
    graphics: Phaser.GameObjects.Graphics,
    trail: Trail,
    stride: number,
    life: number,
    width: number,
    spread: number,
    alpha: number,
  ): void {
    const last = Math.min(trail.count, CAPACITY) - 1;
    const bandAt = (back: number): number => Math.floor(((this.tick - trail.at(back, 2)) / life) * BANDS);
    for (let back = 0; back < last && bandAt(back) < BANDS; ) {
      const band = bandAt(back);
      const age = band / BANDS;
      graphics
        .lineStyle(width + spread * age, trail.color, alpha * (1 - age))
        .beginPath()
        .moveTo(trail.at(back, 0), trail.at(back, 1));
      do {
        back = Math.min(back + stride, last);
        graphics.lineTo(trail.at(back, 0), trail.at(back, 1));
      } while (back < last && bandAt(back) === band);
      graphics.strokePath();
    }
  }
}
