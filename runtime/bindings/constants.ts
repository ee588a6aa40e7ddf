/** What the host and the prelude both import. Everything else that the prelude needs is passed to it at boot. */

/** A member of these four lists crosses the boundary as its index. */
export const BLOCKED_BY = ["walls", "bodies", "nothing"] as const;
export const LOG_LEVELS = ["log", "warn", "error"] as const;
export const PREDICTED_COMMANDS = ["turn", "accelerate", "steerAlong", "steerTo"] as const;
export const SHAPES = ["path", "circle", "cone", "text"] as const;

export type LogLevel = (typeof LOG_LEVELS)[number];
export type ShapeKind = (typeof SHAPES)[number];

/** The size of the buffer that both sides can read, for a drawing's points. */
export const SHARED_BUFFER_BYTES = 16_384;

export const SCAN_OPTIONS = ["range", "halfAngle", "blockedBy", "kind", "limit"] as const;
export const PREDICT_OPTIONS = ["durations", "command", "target", "step", "path"] as const;
const MATRIX_FIELDS = ["rows", "columns", "data"] as const;

/** Keys and strings that are interned at boot, so that the host can recognise them by address. */
export const INTERNED = ["x", "y", "id", ...SCAN_OPTIONS, ...MATRIX_FIELDS, ...BLOCKED_BY, "player", "rocket"] as const;
export type Interned = (typeof INTERNED)[number];
