/** Turns a mod's steering command into a change of velocity. No command can take a rocket beyond the limits. */
import { atan2, clamp, cos, length, MutablePoint, sin } from "../common/math.ts";
import type { Command, Limits, Point, Rocket } from "./types.ts";

export interface RocketStart {
  readonly id: number;
  readonly owner: number;
  readonly team: string;
  readonly position: Readonly<Point>;
  /** In radians. */
  readonly heading: number;
  readonly speed: number;
  /** The owner's crosshair. The rocket keeps a reference to this object, so `rocket.aim` follows the crosshair. */
  readonly aim?: Readonly<Point> | undefined;
  readonly salvo?: Rocket["salvo"];
}

const DEFAULT_AIM_DISTANCE = 1000;

/** This is a class so that a game can subclass it to add fields, and V8 still stores them all inside the object. */
export class RocketBody implements Rocket {
  readonly id: number;
  readonly owner: number;
  readonly team: string;
  x: number;
  y: number;
  vx: number;
  vy: number;
  readonly radius = 0;
  health = 1;
  age = 0;
  speed: number;
  readonly forward: Point;
  readonly acceleration = new MutablePoint(0, 0);
  readonly aim: Readonly<Point>;
  readonly salvo: Rocket["salvo"];
  readonly command: Command = { kind: "coast", x: 0, y: 0 };
  lock = 0;
  detonating = false;

  constructor({ id, owner, team, position: { x, y }, heading, speed, aim, salvo }: RocketStart) {
    const forward = new MutablePoint(cos(heading), sin(heading));
    this.id = id;
    this.owner = owner;
    this.team = team;
    this.x = x;
    this.y = y;
    this.vx = forward.x * speed;
    this.vy = forward.y * speed;
    this.speed = speed;
    this.forward = forward;
    this.aim = aim ?? { x: x + forward.x * DEFAULT_AIM_DISTANCE, y: y + forward.y * DEFAULT_AIM_DISTANCE };
    this.salvo = salvo ?? { id, index: 0, size: 1 };
  }
}

/** Creates a rocket as plain data, which a game may copy, compare and extend. */
export function createRocket(start: RocketStart): Rocket {
  const rocket = new RocketBody(start);
  return { ...rocket, forward: { ...rocket.forward }, acceleration: { x: 0, y: 0 } };
}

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

function rotate(forward: Point, radians: number): void {
  const c = cos(radians);
  const s = sin(radians);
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

/** Changes the rocket's velocity by one tick of its current command. It does not move the rocket. */
export function steer(rocket: Rocket, limits: Limits, dt: number): void {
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
      const vx = rocket.vx + command.x * scale;
      const vy = rocket.vy + command.y * scale;
      face(forward, vx, vy);
      rocket.speed = clamp(length(vx, vy), limits.minSpeed, limits.maxSpeed);
      break;
    }
  }
  const vx = forward.x * rocket.speed;
  const vy = forward.y * rocket.speed;
  rocket.acceleration.x = (vx - rocket.vx) / dt;
  rocket.acceleration.y = (vy - rocket.vy) / dt;
  rocket.vx = vx;
  rocket.vy = vy;
}

/** The size of the acceleration that would meet the current command in one tick, were there no limits. */
export function commandedAccel({ command, forward, speed, x, y }: Rocket, dt: number): number {
  switch (command.kind) {
    case "coast":
      return 0;
    case "steerAlong":
      return (Math.abs(angleTo(forward, command.x, command.y)) * speed) / dt;
    case "steerTo":
      return (Math.abs(angleTo(forward, command.x - x, command.y - y)) * speed) / dt;
    case "turn":
      return Math.abs(command.x);
    case "accelerate":
      return length(command.x, command.y);
  }
}
