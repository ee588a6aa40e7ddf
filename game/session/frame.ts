/** What the page and its workers say to each other. */

import type { Shape } from "../../runtime/diagnostics/debug-draw.ts";
import type { LogLine } from "../../runtime/diagnostics/fault-log.ts";
import type { CompiledMod } from "../../runtime/loader/mod.ts";
import type { ParamValues } from "../../runtime/loader/params.ts";
import type { Inspection } from "../../runtime/scheduler/mod-runtime.ts";
import type { ModReport } from "../../runtime/scheduler/report.ts";
import type { EndReason, Point, Rect, Terrain } from "../../runtime/world/types.ts";
import type { Contender, Ghost } from "../lab/refly.ts";
import type { NamedScenario } from "../lab/scenario.ts";
import type { RecordedShot } from "../lab/shot-recorder.ts";
import type { Credentials } from "../net/client/connection.ts";
import type { Trouble } from "../net/client/guest.ts";
import type { Roster, Wish } from "../net/protocol.ts";
import type { CopiedZip } from "../server/feed-protocol.ts";
import type { ModRecord } from "../sim/scoring.ts";
import type { Input, MatchSetup } from "../sim/setup.ts";
import type { CatalogueEntry } from "../store/catalogue.ts";

export type OpenShow =
  | { readonly type: "play"; readonly setup: MatchSetup }
  | { readonly type: "openRange"; readonly named: NamedScenario }
  | { readonly type: "openReplay"; readonly name: string; readonly bytes: Uint8Array }
  | { readonly type: "goHome" };

export type ToSim =
  | { readonly type: "link"; readonly url: string }
  /** All of them, where there is no server to link to. */
  | { readonly type: "mods"; readonly mods: readonly CompiledMod[] }
  | { readonly type: "disabled"; readonly ids: readonly string[] }
  | OpenShow
  | { readonly type: "seek"; readonly tick: number }
  | { readonly type: "saveReplay" }
  | { readonly type: "input"; readonly input: Input }
  | { readonly type: "params"; readonly id: string; readonly values: ParamValues }
  | { readonly type: "drawing"; readonly enabled: boolean }
  | { readonly type: "ceasefire"; readonly enabled: boolean }
  /** 0 pauses. */
  | { readonly type: "speed"; readonly speed: number }
  | { readonly type: "step" }
  /** A rocket's id, or 0 for none. */
  | { readonly type: "follow"; readonly id: number }
  | { readonly type: "liftQuarantine"; readonly id: string }
  | ToHostedMatch;

/** Only the guest's worker heeds these. */
type ToHostedMatch =
  | { readonly type: "join"; readonly url: string; readonly credentials: Credentials }
  | Wish
  | { readonly type: "exportPack"; readonly ids: readonly string[] };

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

/** The columns of `Frame.rockets`. */
export const ROCKET = { id: 0, x: 1, y: 2, vx: 3, vy: 4, seat: 5, color: 6, lock: 7, length: 8 } as const;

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

export interface ReflyRequest {
  readonly shot: RecordedShot;
  readonly before: Contender;
  readonly after: Contender;
}

export interface ReflyResult {
  readonly mod: string;
  readonly before: Ghost;
  readonly after: Ghost;
}

export type FromSim =
  | { readonly type: "catalogue"; readonly entries: readonly CatalogueEntry[] }
  | { readonly type: "zips"; readonly zips: readonly CopiedZip[] }
  | { readonly type: "arena"; readonly arena: Arena }
  | { readonly type: "frame"; readonly frame: Frame }
  | { readonly type: "mods"; readonly mods: readonly ModReport[] }
  /** A save that has been swapped in. */
  | { readonly type: "reloaded"; readonly ids: readonly string[] }
  | { readonly type: "logs"; readonly lines: readonly LogLine[] }
  | { readonly type: "inspection"; readonly inspection: Inspection }
  | { readonly type: "over"; readonly mods: readonly ModRecord[]; readonly hash: string }
  | { readonly type: "problem"; readonly message: string }
  | { readonly type: "replay"; readonly bytes: Uint8Array<ArrayBuffer>; readonly isWhole: boolean }
  | { readonly type: "link"; readonly connected: boolean }
  | { readonly type: "refly"; readonly request: ReflyRequest }
  /** Who is in a hosted match. The arena has their names, and the frames go on as they were. */
  | { readonly type: "roster"; readonly roster: Roster; readonly arena: Arena }
  /** Undefined once the page is in step with the host. */
  | { readonly type: "trouble"; readonly trouble: Trouble | undefined }
  | { readonly type: "pack"; readonly result: Uint8Array<ArrayBuffer> | { readonly error: string } };

/** All the workers run the same script, so that it is downloaded once. The name picks the job. */
export const WORKER_NAMES = { sim: "sim", guest: "guest", refly: "refly", packs: "packs" } as const;
