/** Smoke trails. They age by the match's ticks, so a paused game keeps each law's curve on the screen. */
import { type Frame, ROCKET, TRAIL_TICKS } from "../../session/frame.ts";
import { SHAPE, type Shapes } from "./shapes.ts";

const TICKS_PER_POINT = 3;
const CAPACITY = TRAIL_TICKS / TICKS_PER_POINT + 2;
/** With more rockets than this affords, trails get coarser and then shorter. */
const SEGMENT_BUDGET = 28_000;
const COARSEST_STRIDE = 3;
/** Smoke is wide, so beyond this many trails it would hide them all. */
const MOST_WITH_SMOKE = 40;

/** How one pass over the trails draws them. Sizes are half-widths. */
interface Brush {
  readonly stride: number;
  readonly life: number;
  readonly size: number;
  readonly spread: number;
  readonly alpha: number;
}

/** Its methods take rows of a frame and not numbers, since V8 makes an object of each fraction that it passes. */
class Trail {
  /** A ring of x, y and tick. */
  private readonly points = new Float32Array(CAPACITY * 3);
  count = 0;
  color = 0;
  lastSeen = 0;

  /** Where the point is that is `back` places behind the newest. */
  private place(back: number): number {
    return ((this.count - 1 - back) % CAPACITY) * 3;
  }

  /** The newest point rides with the rocket until it is far enough from the one before to be left behind. */
  moveTo(rows: Float32Array, xAt: number, tick: number): void {
    const { points } = this;
    if (this.count < 2 || this.lastSeen - (points[this.place(1) + 2] as number) >= TICKS_PER_POINT) this.count++;
    const at = this.place(0);
    points[at] = rows[xAt] as number;
    points[at + 1] = rows[xAt + 1] as number;
    points[at + 2] = tick;
    this.lastSeen = tick;
  }

  draw(shapes: Shapes, tick: number, { stride, life, size, spread, alpha }: Brush): void {
    const { points } = this;
    const last = Math.min(this.count, CAPACITY) - 1;
    for (let back = 0, from = this.place(0); back < last; ) {
      const age = (tick - (points[from + 2] as number)) / life;
      if (age >= 1) return;
      // Corners are counted from the launch, so that they stay put from one frame to the next.
      back = Math.min(back + ((this.count - 1 - back) % stride || stride), last);
      const to = this.place(back);
      const at = shapes.add();
      const { numbers } = shapes;
      numbers[at + SHAPE.x] = points[from] as number;
      numbers[at + SHAPE.y] = points[from + 1] as number;
      numbers[at + SHAPE.toX] = points[to] as number;
      numbers[at + SHAPE.toY] = points[to + 1] as number;
      numbers[at + SHAPE.size] = size + spread * age;
      numbers[at + SHAPE.toSize] = size + (spread * (tick - (points[to + 2] as number))) / life;
      numbers[at + SHAPE.color] = this.color;
      numbers[at + SHAPE.alpha] = alpha * (1 - age);
      from = to;
    }
  }
}

export class Trails {
  private readonly trails = new Map<number, Trail>();
  private readonly spare: Trail[] = [];
  private readonly point = new Float32Array(2);
  private tick = 0;
  private life = TRAIL_TICKS;

  clear(): void {
    this.trails.clear();
    this.tick = -1;
    this.life = TRAIL_TICKS;
  }

  record({ tick, rockets, blasts }: Frame): void {
    if (tick === this.tick) return;
    this.tick = tick;
    for (let row = 0; row < rockets.length; row += ROCKET.length) {
      const id = (rockets[row + ROCKET.id] as number) | 0;
      const trail = this.trails.get(id) ?? this.start(id, rockets[row + ROCKET.color] as number);
      trail.moveTo(rockets, row + ROCKET.x, tick);
    }
    for (const { rocket, x, y } of blasts) {
      this.point.set([x, y]);
      this.trails.get(rocket)?.moveTo(this.point, 0, tick);
    }
    // Here and not in `draw`, which a hidden tab never calls.
    if (tick % TICKS_PER_POINT === 0) this.trails.forEach(this.dropIfFaded);
  }

  private start(id: number, color: number): Trail {
    const trail = this.spare.pop() ?? new Trail();
    trail.count = 0;
    trail.color = color;
    this.trails.set(id, trail);
    return trail;
  }

  private readonly dropIfFaded = (trail: Trail, id: number): void => {
    if (this.tick - trail.lastSeen < this.life) return;
    this.trails.delete(id);
    this.spare.push(trail);
  };

  draw(shapes: Shapes, zoom: number): void {
    const { trails, tick } = this;
    const affordable = Math.max(2, SEGMENT_BUDGET / (trails.size || 1));
    const stride = Math.min(Math.ceil(CAPACITY / affordable), COARSEST_STRIDE);
    const life = Math.min(TRAIL_TICKS, affordable * stride * TICKS_PER_POINT);
    this.life = life;
    const paint = (brush: Brush): void => trails.forEach((trail) => void trail.draw(shapes, tick, brush));
    if (trails.size <= MOST_WITH_SMOKE) paint({ stride, life, size: 2.5, spread: 8, alpha: 0.16 });
    // Thousands of bright lines would be one sheet of colour.
    const alpha = Math.max(0.3, 0.95 - trails.size / 2000);
    paint({ stride, life, size: (0.3 + 0.74 * alpha) / zoom, spread: 0, alpha });
  }
}
