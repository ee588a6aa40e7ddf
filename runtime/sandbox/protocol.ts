/** What the host and the kernel inside a sandbox agree on. Both sides import this file. */

/** Places in the shared `Float64Array`. */
export enum Slot {
  // Written by the host before each call.
  Time,
  Dt,
  /** Changes whenever bodies may have moved, and `Terrain` whenever walls have, so that lists can be kept. */
  Moment,
  Terrain,
  Drawing,
  MaxAccel,
  MinSpeed,
  MaxSpeed,
  Id,
  Owner,
  Age,
  X,
  Y,
  VelocityX,
  VelocityY,
  Speed,
  ForwardX,
  ForwardY,
  AccelerationX,
  AccelerationY,
  AimX,
  AimY,
  SalvoId,
  SalvoIndex,
  SalvoSize,
  /** The number that the last host function answered with. */
  Answer,

  // Written by the kernel, and checked by the host when the call returns.
  /** A CommandCode. */
  Command,
  CommandX,
  CommandY,
  /** An id, 0 for none, or LOCK_UNCHANGED. */
  Lock,
  Detonate,

  Count,
}

export type Slots = Record<Slot, number>;

export const LOCK_UNCHANGED = -1;

export enum CommandCode {
  Unchanged,
  Coast,
  SteerAlong,
  SteerTo,
  Turn,
  Accelerate,
}

export enum ListCode {
  Players,
  Rockets,
  Walls,
  Bounds,
}

/** Each of these lists is sent as an index. */
export const BLOCKED_BY = ["walls", "bodies", "nothing"] as const;
export const LOG_LEVELS = ["log", "warn", "error"] as const;
export const SHAPES = ["path", "circle", "cone", "text"] as const;

/** A second shared buffer, for a drawing's points and for the bytes of typed arrays. */
export const SHUTTLE_BYTES = 16_384;

export const HOST_FUNCTIONS = [
  "vec",
  "team",
  "scan",
  "list",
  "next",
  "find",
  "raycast",
  "opsLeft",
  "random",
  "log",
  "shape",
  "plot",
  "putBytes",
  "sealBytes",
  "getBytes",
] as const;

export type HostFunctionName = (typeof HOST_FUNCTIONS)[number];

const CONTACT = ["id", "kind", "team", "position", "velocity", "radius", "health"] as const;
const SIGHTING = ["distance", "direction", "angle"] as const;
const CONTEXT = ["rocket", "world", "state", "shared", "params", "draw", "elapsed"] as const;

/** The objects that the host makes, each with its fields in the order that the host fills them. */
export const TEMPLATES = {
  vec: ["x", "y"],
  rect: ["x", "y", "width", "height"],
  player: CONTACT,
  rocket: [...CONTACT, "owner"],
  playerSighting: [...CONTACT, ...SIGHTING],
  rocketSighting: [...CONTACT, "owner", ...SIGHTING],
  rayHit: ["point", "normal", "distance", "contact"],
  outcome: ["reason", "victim"],
  context: CONTEXT,
  endContext: [...CONTEXT, "outcome"],
} as const;

export type TemplateName = keyof typeof TEMPLATES;

/** What the host takes from the kernel's exports at boot. */
export const KERNEL_EXPORTS = [
  "rocket",
  "world",
  "draw",
  "adopt",
  "registerClasses",
  "createMemory",
  "parseParams",
  "readTuning",
  "readError",
  "readStack",
  "inspect",
  "fingerprint",
  "registerRoot",
  "saveRoot",
  "beginRestore",
  "restoreRoot",
  "finishRestore",
] as const;

export type KernelExport = (typeof KERNEL_EXPORTS)[number];

export const HOOKS = ["launch", "think", "tick", "end", "reloaded"] as const;
export type HookName = (typeof HOOKS)[number];

/** The two things that a mod remembers. */
export type MemoryName = "state" | "shared";
