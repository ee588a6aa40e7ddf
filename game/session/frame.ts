/** What a session gives the page to draw. */

import { type EndReason, type Point, type Press, type Rect, recordFrom, type Shape, type Terrain } from "#runtime";
import type { ReplayResult } from "../replay/summary.ts";
import type { Rules, RulesetName } from "../sim/rules.ts";
import type { PlayerInput } from "../sim/setup.ts";
import type { RangeScore } from "./range-score.ts";

export type SessionKind =
  | { readonly type: "match"; readonly fragLimit: number | undefined; readonly timeLimit: number | undefined }
  | ({
      readonly type: "range";
      /** Why the range has stopped, if it has. */
      readonly problem?: string;
      readonly name: string;
      readonly ruleset: RulesetName;
      readonly isChallenge: boolean;
      /** The id of the pilot under test, or 0 if the range tests only rockets. */
      readonly pilot: number;
      readonly seed: number;
      /** Whether the range repeats this seed. */
      readonly isHeld: boolean;
      /** Set if each trial is a match. */
      readonly fragLimit: number | undefined;
      readonly timeLimit: number | undefined;
    } & RangeScore)
  | {
      readonly type: "replay";
      readonly name: string;
      readonly ticks: number;
      /** Undefined if the replay's setup cannot be read. `Arena.rules` is then the default rules. */
      readonly ruleset: RulesetName | "custom" | undefined;
      readonly fragLimit: number | undefined;
      readonly timeLimit: number | undefined;
      /** Whether it is one of `fight`'s duels, which the first fighter to fault loses. */
      readonly isDuel: boolean;
      /** How things stood at its last tick. */
      readonly result: ReplayResult;
      /** Whether its mods are being run again, so that it can be looked into. */
      readonly isRerun?: boolean;
      /** Whether it has a player's seat to take over. */
      readonly hasPlayer?: boolean;
    };

export type ReplayMode = Extract<SessionKind, { type: "replay" }>;
export type RangeMode = Extract<SessionKind, { type: "range" }>;

/** How long a smoke trail lasts. */
export const TRAIL_TICKS = 300;
/** How long a kill stays in the kill feed. */
export const KILL_FEED_TICKS = 600;

/** The data that is constant for a whole match. It is sent again whenever the frames restart, as in a new trial. */
export interface Arena extends Terrain {
  readonly mode: SessionKind;
  /** What the camera should show: the bounds, or the part of an endless field where things happen. */
  readonly area: Rect;
  readonly pickups: readonly Point[];
  /** A vacant seat has an empty name. */
  readonly seats: readonly { readonly name: string; readonly team: string }[];
  /** The index of the seat that this page plays, or null if the page only watches. */
  readonly you: number | null;
  readonly rules: Rules;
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
  /** Seconds until the player can fire or, while dead, until the player respawns. */
  readonly wait: number;
  readonly dashWait: number;
  readonly gunWait: number;
  readonly flareWait: number;
  readonly frags: number;
  readonly deaths: number;
}

/** A seat whose player a pilot is to drive. The mod may have gone, or have no pilot any more. */
export interface PilotFrame {
  /** What to follow it by. */
  readonly id: number;
  readonly seat: number;
  readonly mod: string;
}

/** A subject's id is positive for a rocket, and negative for a pilot. */
export const isPilotId = (id: number): boolean => id < 0;

export interface FlareFrame {
  readonly seat: number;
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
}

/** A rocket with no velocity is stuck to a wall. */
const ROCKET_COLUMNS = ["id", "x", "y", "vx", "vy", "seat", "color", "lock"] as const;

/** The offset of each column in a row of `Frame.rockets`, and the length of a row. */
export const ROCKET = { ...recordFrom(ROCKET_COLUMNS, (_, offset) => offset), length: ROCKET_COLUMNS.length };

/** Packs rockets for `Frame.rockets`. Every session calls this, so a missing column is a compile error. */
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
  /** The ids of the rockets that go on from a split. A replay does not have them. */
  readonly fragments?: readonly number[];
}

/** An event at a position, which the page shows as an effect or plays as a sound. */
export type EffectEvent = Readonly<Point> &
  (
    | { readonly type: "launch" | "rebound" }
    | { readonly type: "burst"; readonly to: Point }
    | { readonly type: "dash" | "flare" | "heal"; readonly seat: number }
    | { readonly type: "hurt"; readonly seat: number; readonly by: number; readonly damage: number }
    | { readonly type: "kill"; readonly seat: number; readonly by: number; readonly mod: string }
  );

/** A line of the kill feed. `seat` is the victim's. */
export interface Kill {
  readonly tick: number;
  readonly seat: number;
  readonly by: number;
  readonly mod: string;
}

export function killsIn(effects: readonly EffectEvent[], tick: number): Kill[] {
  return effects.flatMap((effect) => (effect.type === "kill" ? { ...effect, tick } : []));
}

export interface Drawing {
  readonly color: number;
  readonly shapes: readonly Shape[];
}

/** An enemy as a seeker or a sensor measured it, and where it really is now. */
export interface Belief extends Readonly<Point> {
  readonly vx: number;
  readonly vy: number;
  readonly noise: number;
  readonly isFlare: boolean;
  readonly isRocket: boolean;
  /** Undefined if the body has ended since. */
  readonly truth: Point | undefined;
}

export interface SeekerTelemetry {
  readonly apex: Point;
  readonly forward: Point;
  readonly range: number;
  readonly halfAngle: number;
  /** When the beliefs were measured, which changes with each sample. */
  readonly seenAt: number;
  readonly beliefs: readonly Belief[];
}

interface SubjectTelemetry {
  readonly id: number;
  readonly mod: string;
  /** In seconds: a rocket's age or, for a pilot, the match's time. */
  readonly time: number;
  readonly speed: number;
  readonly ops: number;
  readonly plots: readonly (readonly [name: string, value: number])[];
  readonly seeker: SeekerTelemetry | undefined;
}

export interface RocketTelemetry extends SubjectTelemetry {
  readonly kind: "rocket";
  readonly command: string;
  readonly commanded: number;
  readonly achieved: number;
  /** This rocket's own limit, after any price. */
  readonly maxAccel: number;
}

export interface PilotTelemetry extends SubjectTelemetry {
  readonly kind: "pilot";
  readonly seat: number;
  readonly health: number;
  /** What the pilot's commands came to in this tick. */
  readonly input: PlayerInput;
  /** In seconds, as the pilot was told. It is infinite for what the rules lack. */
  readonly readyIn: Readonly<Record<Press, number>>;
}

/** One tick of the followed subject, for the inspector's graphs and the drawing of its seeker or sensor. */
export type Telemetry = RocketTelemetry | PilotTelemetry;

/** The world after one tick. */
export interface Frame {
  readonly tick: number;
  /** When the tick ran, in milliseconds since 1970. */
  readonly at: number;
  /** The total number of ticks that the worker has skipped because it fell too far behind real time. */
  readonly droppedTicks: number;
  readonly seats: readonly SeatFrame[];
  readonly pilots: readonly PilotFrame[];
  readonly rockets: Float32Array<ArrayBuffer>;
  readonly flares: readonly FlareFrame[];
  readonly blasts: readonly Blast[];
  readonly effects: readonly EffectEvent[];
  /** Whether each of `Arena.pickups` is available, in the same order. */
  readonly pickups: readonly boolean[];
  /** The nearest rocket that threatens this page's player, for the lock detector. */
  readonly threat: { readonly bearing: number; readonly distance: number } | undefined;
  /** Debug drawings are sent at a limited rate. Undefined means that the page keeps the previous drawings. */
  readonly drawings: readonly Drawing[] | undefined;
  readonly telemetry: Telemetry | undefined;
}

/** A frame before the clock's fields have been added. */
export type SessionFrame = Omit<Frame, "at" | "droppedTicks">;

/** As much of a frame as it takes to draw trails. */
export type TrailFrame = Pick<Frame, "tick" | "rockets" | "blasts">;

export interface TimelineMark {
  readonly type: "launch" | "hit" | "save" | "handover";
  readonly tick: number;
}

export interface TimelineState {
  /** The first tick that can be shown, and the present one. */
  readonly start: number;
  readonly end: number;
  readonly marks: readonly TimelineMark[];
  /** Whether less than usual is kept, to save memory. */
  readonly isShortened: boolean;
  readonly isRewound: boolean;
}

export interface ViewOptions {
  /** The id of the rocket or pilot that the page is following, or 0. */
  readonly followed: number;
  readonly wantsDrawings: boolean;
}
