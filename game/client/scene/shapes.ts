/**
 * A batch of thousands of lines and rings. Phaser's Graphics makes several objects for each point of each shape
 * in every frame, so rockets, trails and blasts are written into one array of numbers instead.
 */
import type Phaser from "phaser";

/** The offset of each field of a shape. A ring has `RING` in `toX`, and its sizes are its inner and outer radius. */
export const SHAPE = { x: 0, y: 1, toX: 2, toY: 3, size: 4, toSize: 5, color: 6, alpha: 7, length: 8 } as const;
/** A sentinel in `toX` that marks a shape as a ring. It is larger than any real coordinate. */
export const RING = 1e30;

export class ShapeBatch {
  numbers = new Float32Array(1024 * SHAPE.length);
  count = 0;

  clear(): this {
    this.count = 0;
    return this;
  }

  /**
   * Returns the offset of a new shape, for the caller to fill. This may reallocate `numbers`, so read that afterwards.
   */
  add(): number {
    if (this.count * SHAPE.length === this.numbers.length) {
      const grown = new Float32Array(this.numbers.length * 2);
      grown.set(this.numbers);
      this.numbers = grown;
    }
    return this.count++ * SHAPE.length;
  }

  /** Adds a line whose half-width tapers from `size` to `toSize`. If either is 0, the shape is a triangle. */
  stroke(
    x: number,
    y: number,
    toX: number,
    toY: number,
    size: number,
    toSize: number,
    color: number,
    alpha: number,
  ): void {
    const at = this.add();
    const { numbers } = this;
    numbers[at + SHAPE.x] = x;
    numbers[at + SHAPE.y] = y;
    numbers[at + SHAPE.toX] = toX;
    numbers[at + SHAPE.toY] = toY;
    numbers[at + SHAPE.size] = size;
    numbers[at + SHAPE.toSize] = toSize;
    numbers[at + SHAPE.color] = color;
    numbers[at + SHAPE.alpha] = alpha;
  }

  /** Adds a ring, or a disc if the inner radius is 0. */
  ring(x: number, y: number, inner: number, outer: number, color: number, alpha: number): void {
    this.stroke(x, y, RING, 0, inner, outer, color, alpha);
  }

  /** Draws the shapes with Phaser's Graphics. This is the slow fallback for a browser that has no WebGL. */
  drawWith(graphics: Phaser.GameObjects.Graphics): void {
    for (let at = 0; at < this.count * SHAPE.length; at += SHAPE.length) {
      const [x = 0, y = 0, toX = 0, toY = 0, size = 0, toSize = 0, color = 0, alpha = 0] = this.numbers.subarray(
        at,
        at + SHAPE.length,
      );
      if (toX > RING / 2) {
        graphics.lineStyle(toSize - size, color, alpha).strokeCircle(x, y, (size + toSize) / 2);
      } else if (toSize > 0) graphics.lineStyle(size + toSize, color, alpha).lineBetween(x, y, toX, toY);
      else {
        const scale = size / (Math.hypot(toX - x, toY - y) || 1);
        const [acrossX, acrossY] = [(y - toY) * scale, (toX - x) * scale];
        graphics.fillStyle(color, alpha).fillTriangle(x + acrossX, y + acrossY, x - acrossX, y - acrossY, toX, toY);
      }
    }
  }
}
