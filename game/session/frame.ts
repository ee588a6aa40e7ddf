/** What a session gives the page to draw. */

import { type EndReason, type Point, type Rect, recordFrom, type Shape, type Terrain } from "#runtime";

export type Mode =
  | { readonly type: "match"; readonly fragLimit: number | undefined; readonly timeLimit: number | undefined }
  | {
      readonly type: "range";
      readonly name: string;
      readonly seed: number;
      readonly hits: number;
      readonly shots: number;
    }
  | { readonly type: "replay"; readonly name: string; readonly ticks: number };

/** How long a trail lasts. */
export const TRAIL_TICKS = 300;

/** What stays the same for a whole match. It is sent again whenever the frames that follow are a fresh start. */
export interface Arena extends Terrain {
  readonly mode: Mode;
  /** What the camera should show: the bounds, or the part of an endless field where things happen. */
  readonly area: Rect;
  readonly pickups: readonly Point[];
  /** A vacant one has no name. */
  readonly seats: readonly { readonly name: string; readonly team: string }[];
  /** The seat that this page plays. */
  readonly you: number | null;
  readonly maxAccel: number;
  readonly opsPerTick: number;
}

export interface SeatFrame {
  readonly id: number;
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
  readonly facing: number;
  /** 0 while dead. */
  readonly health: number;
  /** Seconds until it can fire, or when dead, respawn. */
  readonly wait: number;
  readonly dashWait: number;
  readonly gunWait: number;
  readonly frags: number;
  readonly deaths: number;
}

const ROCKET_COLUMNS = ["id", "x", "y", "vx", "vy", "seat", "color", "lock"] as const;

/** The offset of each column in a row of `Frame.rockets`, and the length of a row. */
export const ROCKET = { ...recordFrom(ROCKET_COLUMNS, (_, offset) => offset), length: ROCKET_COLUMNS.length };

/** Every session's rows are written here, so a column that one session's rockets lack is a compile error. */
export function rocketRows<Source extends Record<Exclude<(typeof ROCKET_COLUMNS)[number], "color">, number>>(
  rockets: readonly Source[],
  colorOf: (rocket: Source) => number,
): Float32Array<ArrayBuffer> {
  const rows = new Float32Array(rockets.length * ROCKET.length);
  let at = 0;
  for (const rocket of rockets)
    for (const column of ROCKET_COLUMNS) rows[at++] = column === "color" ? colorOf(rocket) : rocket[column];
  return rows;
}

export const colorNumber = (css: string): number => Number.parseInt(css.slice(1), 16);

export interface Blast {
  readonly rocket: number;
  readonly x: number;
  readonly y: number;
  readonly reason: EndReason;
  readonly color: number;
}

/** Something that happened at a place, to be seen or heard. */
export type Cue = Readonly<Point> &
  (
    | { readonly type: "launch" }
    | { readonly type: "burst"; readonly to: Point }
    | { readonly type: "dash" | "heal"; readonly seat: number }
    | { readonly type: "hurt"; readonly seat: number; readonly by: number; readonly damage: number }
    | { readonly type: "kill"; readonly seat: number; readonly by: number; readonly mod: string }
  );

export interface Drawing {
  readonly color: number;
  readonly shapes: readonly Shape[];
}

/** One tick of the rocket that is being followed. */
export interface Sample {
  readonly rocket: number;
  readonly mod: string;
  readonly age: number;
  readonly speed: number;
  readonly command: string;
  readonly commanded: number;
  readonly achieved: number;
  readonly ops: number;
  readonly plots: readonly (readonly [name: string, value: number])[];
}

/** The world after one tick. */
export interface Frame {
  readonly tick: number;
  /** When the tick ran, in milliseconds since 1970. */
  readonly at: number;
  /** Ticks that the worker gave up on, in all, because it had fallen too far behind. */
  readonly droppedTicks: number;
  readonly seats: readonly SeatFrame[];
  readonly rockets: Float32Array<ArrayBuffer>;
  readonly blasts: readonly Blast[];
  readonly cues: readonly Cue[];
  /** Whether each of the arena's is there. */
  readonly pickups: readonly boolean[];
  /** The nearest rocket that is after this page's player. */
  readonly threat: { readonly bearing: number; readonly distance: number } | undefined;
  /** Absent when it has not been brought up to date in this tick. */
  readonly drawings: readonly Drawing[] | undefined;
  readonly sample: Sample | undefined;
}

/** A frame before the clock's fields have been added. */
export type SessionFrame = Omit<Frame, "at" | "droppedTicks">;
