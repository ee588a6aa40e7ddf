/** What the host and the kernel inside a sandbox agree on. Both sides import this file. */

export const LISTS = { players: 0, rockets: 1, walls: 2, bounds: 3 } as const;

/** Each of these lists is sent as an index. */
export const BLOCKED_BY = ["walls", "bodies", "nothing"] as const;
export const LOG_LEVELS = ["log", "warn", "error"] as const;
export const SHAPES = ["path", "circle", "cone", "text"] as const;

/** A buffer that both sides share, for a drawing's points and for the bytes of typed arrays. */
export const SHUTTLE_BYTES = 16_384;

/**
 * SDK methods that the host answers with no script in between, when it can read their arguments as they lie.
 * For anything else, such as a getter or a mistake, it calls the kernel's own version.
 */
export const VEC_SHORTCUTS = [
  "add",
  "sub",
  "scale",
  "addScaled",
  "dot",
  "cross",
  "length",
  "unit",
  "perp",
  "distanceTo",
  "directionTo",
  "lerp",
] as const;
export const SHORTCUTS = [
  ...VEC_SHORTCUTS,
  "steerAlong",
  "steerTo",
  "accelerate",
  "turn",
  "lock",
  "scan",
  "nearest",
  "find",
] as const;

export type ShortcutName = (typeof SHORTCUTS)[number];

export const HOST_FUNCTIONS = [
  ...SHORTCUTS,
  "vec",
  "coast",
  "detonate",
  "acceleration",
  "aim",
  "salvo",
  "limits",
  "list",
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

export const SCAN_OPTIONS = ["range", "halfAngle", "blockedBy", "kind", "limit"] as const;

/** Names and strings that the host recognises by their address. */
export const WORDS = ["x", "y", "id", ...SCAN_OPTIONS, ...BLOCKED_BY, "player", "rocket"] as const;
export type Word = (typeof WORDS)[number];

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
  salvo: ["id", "index", "size"],
  limits: ["maxAccel", "minSpeed", "maxSpeed"],
  context: CONTEXT,
  endContext: [...CONTEXT, "outcome"],
} as const;

export type TemplateName = keyof typeof TEMPLATES;

/** What the host takes from the kernel's exports at boot. */
export const KERNEL_EXPORTS = [
  "rocket",
  "world",
  "draw",
  "stamps",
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

/** In the order in which one rocket's hooks run within a tick. */
export const HOOKS = ["launch", "reloaded", "think", "tick", "end"] as const;
export type HookName = (typeof HOOKS)[number];

/** A place in HOOKS. */
export enum Stage {
  Launch,
  Reloaded,
  Think,
  Tick,
  End,
}

/** The two things that a mod remembers. */
export type MemoryName = "state" | "shared";
