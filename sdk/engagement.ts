/** The geometry of one thing chasing another. All of it supposes that velocities stay as they are. */
import type { Vec } from "./vec.ts";

/** Anything with a position and a velocity, such as `rocket` or a contact. */
export interface Mover {
  readonly position: Vec;
  readonly velocity: Vec;
}

export interface Intercept {
  /** Where they meet. */
  readonly point: Vec;
  /** In how many seconds. */
  readonly time: number;
}

/**
 * The soonest that something leaving `from` in a straight line at `speed` can meet the target, or
 * undefined if the target is too fast to catch.
 *
 * @example
 * rocket.steerTo(intercept(rocket.position, rocket.speed, target)?.point ?? target.position);
 */
export function intercept(from: Vec, speed: number, target: Mover): Intercept | undefined {
  const { position, velocity } = target;
  const sight = position.sub(from);
  const rangeSquared = sight.dot(sight);
  const opening = sight.dot(velocity);
  // The smaller root of |sight + velocity × t| = speed × t, in a form that holds when the speeds are equal.
  const divisor = Math.sqrt(opening * opening + (speed * speed - velocity.dot(velocity)) * rangeSquared) - opening;
  if (rangeSquared > 0 && !(divisor > 0)) return undefined;
  const time = rangeSquared === 0 ? 0 : rangeSquared / divisor;
  return { point: position.addScaled(velocity, time), time };
}

/** How fast the line of sight to the target is turning, in radians a second. It is 0 on a collision course. */
export function sightRate(observer: Mover, target: Mover): number {
  const sight = target.position.sub(observer.position);
  return sight.cross(target.velocity.sub(observer.velocity)) / (sight.dot(sight) || 1);
}

/** How fast the distance between them is shrinking. Negative when it grows. */
export function closingSpeed(observer: Mover, target: Mover): number {
  return observer.position.directionTo(target.position).dot(observer.velocity.sub(target.velocity));
}

/** The distance over the closing speed, in seconds. Infinity when they are not closing. */
export function timeToGo(observer: Mover, target: Mover): number {
  const closing = closingSpeed(observer, target);
  return closing > 0 ? observer.position.distanceTo(target.position) / closing : Number.POSITIVE_INFINITY;
}

/** When they will be nearest, in seconds from now (0 if that is past), and how far apart their centres then are. */
export function closestApproach(observer: Mover, target: Mover): { readonly time: number; readonly distance: number } {
  const sight = target.position.sub(observer.position);
  const relative = target.velocity.sub(observer.velocity);
  const time = Math.max(0, -sight.dot(relative) / (relative.dot(relative) || 1));
  return { time, distance: sight.addScaled(relative, time).length() };
}
