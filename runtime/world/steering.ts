/** Turns a mod's steering command into a change of velocity. No command can take a rocket beyond the limits. */
import { atan2, clamp, cos, length, sin } from "../common/math.ts";
import type { Command, Limits, Point, Rocket } from "./types.ts";

/** Larger vectors are scaled down to this size, which preserves their direction and keeps their squares finite. */
const MAX_COMPONENT = 1e15;

/** `x` and `y` must be finite. For `steerAlong` they must not both be zero. */
export function setCommand(command: Command, kind: Command["kind"], x: number, y: number): void {
  command.kind = kind;
  if (kind === "coast") return;
  const largest = Math.max(Math.abs(x), Math.abs(y));
  const divisor = kind === "steerAlong" ? largest : Math.max(1, largest / MAX_COMPONENT);
  const size = kind === "steerAlong" ? length(x / divisor, y / divisor) : 1;
  command.x = x / divisor / size;
  command.y = y / divisor / size;
}

function face(forward: Point, x: number, y: number): void {
  const size = length(x, y);
  if (size === 0) return;
  forward.x = x / size;
  forward.y = y / size;
}

/** A standing turn has the same angle in every tick, so the last angle's cosine and sine are kept. */
const lastTurn = { radians: Number.NaN, cos: Number.NaN, sin: Number.NaN };

function rotate(forward: Point, radians: number): void {
  if (radians !== lastTurn.radians) {
    lastTurn.radians = radians;
    lastTurn.cos = cos(radians);
    lastTurn.sin = sin(radians);
  }
  const { cos: c, sin: s } = lastTurn;
  face(forward, forward.x * c - forward.y * s, forward.x * s + forward.y * c);
}

function angleTo(forward: Point, x: number, y: number): number {
  return atan2(forward.x * y - forward.y * x, forward.x * x + forward.y * y);
}

/** Margins that far exceed rounding error: EPSILON for ratios, and TINY for numbers whose squares underflow. */
const EPSILON = 1e-9;
const TINY = 1e-100;

function turnTowards(forward: Point, x: number, y: number, maxTurn: number): void {
  const across = forward.x * y - forward.y * x;
  const along = forward.x * x + forward.y * y;
  // An acute angle lies between its sine and its tangent, so these two bounds usually make `atan2` unnecessary.
  const isSurelyWithin = Math.abs(across) < along * maxTurn * (1 - EPSILON);
  const isSurelyBeyond = !isSurelyWithin && Math.abs(across) > length(across, along) * maxTurn * (1 + EPSILON) + TINY;
  if (isSurelyWithin || (!isSurelyBeyond && Math.abs(atan2(across, along)) <= maxTurn)) face(forward, x, y);
  else rotate(forward, across < 0 ? -maxTurn : maxTurn);
}

function push(rocket: Rocket, dvx: number, dvy: number, limits: Limits): void {
  const vx = rocket.vx + dvx;
  const vy = rocket.vy + dvy;
  face(rocket.forward, vx, vy);
  rocket.speed = clamp(length(vx, vy), limits.minSpeed, limits.maxSpeed);
}

function steerAtOnce(rocket: Rocket, limits: Limits, dt: number): void {
  const { command, forward } = rocket;
  const turnPerAccel = dt / Math.max(rocket.speed, 1e-9);
  switch (command.kind) {
    case "steerAlong":
      turnTowards(forward, command.x, command.y, limits.maxAccel * turnPerAccel);
      break;
    case "steerTo":
      turnTowards(forward, command.x - rocket.x, command.y - rocket.y, limits.maxAccel * turnPerAccel);
      break;
    case "turn":
      rotate(forward, clamp(clamp(command.x, -limits.maxAccel, limits.maxAccel) * turnPerAccel, -Math.PI, Math.PI));
      break;
    case "accelerate": {
      const asked = length(command.x, command.y);
      const scale = asked > limits.maxAccel ? (limits.maxAccel / asked) * dt : dt;
      push(rocket, command.x * scale, command.y * scale, limits);
      break;
    }
  }
}

/** The sideways acceleration that would meet a constant-speed command in one tick, were there no limits. */
function commandedTurn({ command, forward, speed, x, y }: Rocket, dt: number): number {
  if (command.kind === "steerAlong") return (angleTo(forward, command.x, command.y) * speed) / dt;
  if (command.kind === "steerTo") return (angleTo(forward, command.x - x, command.y - y) * speed) / dt;
  return command.kind === "turn" ? command.x : 0;
}

/** The acceleration follows the clamped command through a first-order lag, in the rocket's own frame. */
function steerWithLag(rocket: Rocket, limits: Limits, lag: number, dt: number): void {
  const { command, forward, laggedAlong = 0, laggedAcross = 0 } = rocket;
  const { x, y } = forward;
  const isPush = command.kind === "accelerate";
  const askedAlong = isPush ? command.x * x + command.y * y : 0;
  const askedAcross = isPush ? command.y * x - command.x * y : commandedTurn(rocket, dt);
  const asked = length(askedAlong, askedAcross);
  const scale = asked > limits.maxAccel ? limits.maxAccel / asked : 1;
  // A Padé approximant of 1 − exp(−dt / lag), since `Math.exp` differs between JavaScript engines.
  const share = Math.min(1, dt / (lag + dt / 2));
  const along = laggedAlong + (askedAlong * scale - laggedAlong) * share;
  const across = laggedAcross + (askedAcross * scale - laggedAcross) * share;
  rocket.laggedAlong = along;
  rocket.laggedAcross = across;
  if (isPush) push(rocket, (along * x - across * y) * dt, (along * y + across * x) * dt, limits);
  else {
    // Adding a small step across the nose turns it by the step's arctangent, and costs far less than a sine and cosine.
    const step = (across * dt) / Math.max(rocket.speed, 1e-9);
    face(forward, x - y * step, y + x * step);
    rocket.speed = clamp(rocket.speed + along * dt, limits.minSpeed, limits.maxSpeed);
  }
}

/** A stuck rocket stays still unless its mod has released it. Leaving the wall does not count as an acceleration. */
function leaveWallIfReleased(rocket: Rocket, { minSpeed }: Limits): void {
  const { releasing, forward, acceleration } = rocket;
  acceleration.x = acceleration.y = 0;
  if (!releasing) return;
  face(forward, releasing.x, releasing.y);
  rocket.releasing = undefined;
  rocket.isStuck = false;
  rocket.speed = minSpeed;
  rocket.vx = forward.x * minSpeed;
  rocket.vy = forward.y * minSpeed;
}

/** Changes the rocket's velocity by one tick of its current command. It does not move the rocket. */
export function steer(rocket: Rocket, limits: Limits, dt: number): void {
  if (rocket.isStuck) {
    leaveWallIfReleased(rocket, limits);
    return;
  }
  if (limits.lag) steerWithLag(rocket, limits, limits.lag, dt);
  else steerAtOnce(rocket, limits, dt);
  const vx = rocket.forward.x * rocket.speed;
  const vy = rocket.forward.y * rocket.speed;
  rocket.acceleration.x = (vx - rocket.vx) / dt;
  rocket.acceleration.y = (vy - rocket.vy) / dt;
  rocket.vx = vx;
  rocket.vy = vy;
}

/** The size of the acceleration that would meet the current command in one tick, were there no limits. */
export function commandedAccel(rocket: Rocket, dt: number): number {
  const { command } = rocket;
  return command.kind === "accelerate" ? length(command.x, command.y) : Math.abs(commandedTurn(rocket, dt));
}
