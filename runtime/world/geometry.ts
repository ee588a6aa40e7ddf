/**
 * Swept collision tests for a point that moves from (x, y) by (dx, dy). Each returns the fraction of the move, from 0
 * to 1, at which the point first touches the shape: 0 if it starts inside, and MISS if it never touches.
 */
import { clamp } from "../common/math.ts";
import type { Rect } from "./types.ts";

export const MISS = Number.POSITIVE_INFINITY;

/** Sweeps against a circle at the origin. */
export function sweepCircle(x: number, y: number, dx: number, dy: number, radius: number): number {
  const outside = x * x + y * y - radius * radius;
  if (outside <= 0) return 0;
  const closing = -(x * dx + y * dy);
  const discriminant = closing * closing - (dx * dx + dy * dy) * outside;
  // The first test is nearly always true and the second is a toss-up, so the processor predicts this order better.
  if (discriminant < 0 || closing <= 0) return MISS;
  const fraction = outside / (closing + Math.sqrt(discriminant));
  return fraction <= 1 ? fraction : MISS;
}

/** The fraction of the move, unclamped, at which the point is nearest the origin. */
export function nearestFraction(x: number, y: number, dx: number, dy: number): number {
  const lengthSquared = dx * dx + dy * dy;
  return lengthSquared === 0 ? 0 : -(x * dx + y * dy) / lengthSquared;
}

/** Sweeps against a rectangle by the slab method. The rectangle is grown by `radius`, with round corners. */
export function sweepRect(x: number, y: number, dx: number, dy: number, rect: Rect, radius: number): number {
  const left = rect.x - radius - x;
  const right = rect.x + rect.width + radius - x;
  if ((left > 0 && left > dx) || (right < 0 && right < dx)) return MISS;
  const top = rect.y - radius - y;
  const bottom = rect.y + rect.height + radius - y;
  if ((top > 0 && top > dy) || (bottom < 0 && bottom < dy)) return MISS;

  let enter = 0;
  let leave = 1;
  if (dx !== 0) {
    enter = Math.max(enter, (dx > 0 ? left : right) / dx);
    leave = Math.min(leave, (dx > 0 ? right : left) / dx);
  }
  if (dy !== 0) {
    enter = Math.max(enter, (dy > 0 ? top : bottom) / dy);
    leave = Math.min(leave, (dy > 0 ? bottom : top) / dy);
  }
  if (enter > leave) return MISS;
  if (radius === 0) return enter;

  const entryX = x + dx * enter;
  const entryY = y + dy * enter;
  const cornerX = clamp(entryX, rect.x, rect.x + rect.width);
  const cornerY = clamp(entryY, rect.y, rect.y + rect.height);
  // A point that enters a corner square of the grown rectangle can reach a side only through that corner's circle.
  const isAtCorner = cornerX !== entryX && cornerY !== entryY;
  return isAtCorner ? sweepCircle(x - cornerX, y - cornerY, dx, dy, radius) : enter;
}

function exitFraction(start: number, move: number, min: number, max: number): number {
  if (start < min || start > max) return 0;
  const room = (move > 0 ? max : min) - start;
  return move !== 0 && Math.abs(room) <= Math.abs(move) ? room / move : MISS;
}

/** Sweeps against the edges of a rectangle from inside. A point that starts outside gives 0. */
export function sweepBounds(x: number, y: number, dx: number, dy: number, bounds: Rect, radius: number): number {
  return Math.min(
    exitFraction(x, dx, bounds.x + radius, bounds.x + bounds.width - radius),
    exitFraction(y, dy, bounds.y + radius, bounds.y + bounds.height - radius),
  );
}
