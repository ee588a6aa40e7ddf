/** Smoke trails. They age by the match's ticks, so pausing keeps each rocket's path on the screen. */
import { ROCKET, TRAIL_TICKS, type TrailFrame } from "../../session/frame.ts";
import { SHAPE, type ShapeBatch } from "./shapes.ts";

const TICKS_PER_POINT = 3;
const CAPACITY = TRAIL_TICKS / TICKS_PER_POINT + 2;
/** The number of line segments that all trails share. To stay within it, trails get coarser and then shorter. */
const SEGMENT_BUDGET = 28_000;
const MAX_STRIDE = 3;
/** With more trails than this the wide smoke is left out, because it would hide the thin lines. */
const MAX_TRAILS_WITH_SMOKE = 40;

/** How one pass draws the trails. `size` is the half-width at the rocket, and `spread` is what it gains with age. */
interface TrailStyle {
  readonly stride: number;
  readonly life: number;
  readonly size: number;
  readonly spread: number;
  readonly alpha: number;
}

/** One rocket's trail. `moveTo` takes an array and an offset, because V8 boxes float arguments on the heap. */
class Trail {
  /** A ring buffer of points, each stored as x, y and tick. */
  private readonly points = new Float32Array(CAPACITY * 3);
  count = 0;
  color = 0;
  lastSeen = 0;

  /** The offset in `points` of the point that is `back` places behind the newest. */
  private offsetOf(back: number): number {
    return ((this.count - 1 - back) % CAPACITY) * 3;
  }

  /** Moves the newest point to the rocket. A new point is started once the last segment spans `TICKS_PER_POINT`. */
  moveTo(rows: Float32Array, xAt: number, tick: number): void {
    const { points } = this;
    if (this.count < 2 || this.lastSeen - (points[this.offsetOf(1) + 2] as number) >= TICKS_PER_POINT) this.count++;
    const at = this.offsetOf(0);
    points[at] = rows[xAt] as number;
    points[at + 1] = rows[xAt + 1] as number;
    points[at + 2] = tick;
    this.lastSeen = tick;
  }

  draw(shapes: ShapeBatch, tick: number, { stride, life, size, spread, alpha }: TrailStyle): void {
    const { points } = this;
    const last = Math.min(this.count, CAPACITY) - 1;
    for (let back = 0, from = this.offsetOf(0); back < last; ) {
      const age = (tick - (points[from + 2] as number)) / life;
      if (age >= 1) return;
      // The stride is counted from the trail's first point, so that every frame draws the same vertices.
      back = Math.min(back + ((this.count - 1 - back) % stride || stride), last);
      const to = this.offsetOf(back);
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
  private readonly pool: Trail[] = [];
  private readonly point = new Float32Array(2);
  private tick = 0;
  private life = TRAIL_TICKS;

  clear(): void {
    this.trails.clear();
    this.tick = -1;
    this.life = TRAIL_TICKS;
  }

  record({ tick, rockets, blasts }: TrailFrame): void {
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
    // Faded trails are dropped here and not in `draw`, because a hidden tab never calls `draw`.
    if (tick % TICKS_PER_POINT === 0) this.trails.forEach(this.dropIfFaded);
  }

  private start(id: number, color: number): Trail {
    const trail = this.pool.pop() ?? new Trail();
    trail.count = 0;
    trail.color = color;
    this.trails.set(id, trail);
    return trail;
  }

  private readonly dropIfFaded = (trail: Trail, id: number): void => {
    if (this.tick - trail.lastSeen < this.life) return;
    this.trails.delete(id);
    this.pool.push(trail);
  };

  draw(shapes: ShapeBatch, zoom: number): void {
    const { trails, tick } = this;
    const segmentsEach = Math.max(2, SEGMENT_BUDGET / (trails.size || 1));
    const stride = Math.min(Math.ceil(CAPACITY / segmentsEach), MAX_STRIDE);
    const life = Math.min(TRAIL_TICKS, segmentsEach * stride * TICKS_PER_POINT);
    this.life = life;
    const drawAll = (style: TrailStyle): void => trails.forEach((trail) => void trail.draw(shapes, tick, style));
    if (trails.size <= MAX_TRAILS_WITH_SMOKE) drawAll({ stride, life, size: 2.5, spread: 8, alpha: 0.16 });
    // Lines are fainter when there are many, or thousands of them would merge into one sheet of colour.
    const alpha = Math.max(0.3, 0.95 - trails.size / 2000);
    drawAll({ stride, life, size: (0.3 + 0.74 * alpha) / zoom, spread: 0, alpha });
  }
}
