/** One interface over everything that the page can show: a local match, a practice range, a replay or a hosted match. */
import { type Engine, type Inspection, keysOf, type LogLine, type ModReport, recordFrom } from "#runtime";
import type { RecordedShot } from "../lab/refly/shot-recorder.ts";
import type { ConnectionProblem } from "../net/client/guest.ts";
import type { Roster } from "../net/protocol.ts";
import type { ReplayRecorder } from "../replay/recorder.ts";
import type { Match } from "../sim/match.ts";
import type { ModRegistry, ModSetting } from "../sim/mod-registry.ts";
import type { MatchResult } from "../sim/result.ts";
import type { Entrant, PlayerInput } from "../sim/setup.ts";
import type { CatalogueEntry } from "../store/catalogue.ts";
import type { Arena, Frame, RangeMode, SessionFrame, TimelineState, ViewOptions } from "./frame.ts";
import type { Timeline, TimelineEvent } from "./timeline.ts";

/** What the page may do with a session. The page checks these flags instead of the session's class. */
export interface Capabilities {
  /** Pause, step and change speed. */
  readonly controlTime: boolean;
  /** Jump to any tick. */
  readonly seek: boolean;
  /** Tune params, lift quarantines and set the match's switches. */
  readonly configureMods: boolean;
  /** Turn mods on and off. */
  readonly toggleMods: boolean;
  /** Show a rocket's or pilot's memory and graphs. */
  readonly inspect: boolean;
  /** Fly the player's last shot again after a change. */
  readonly refly: boolean;
  readonly saveReplay: boolean;
}

export const LOCAL_CAPABILITIES: Capabilities = {
  controlTime: true,
  seek: false,
  configureMods: true,
  toggleMods: true,
  inspect: true,
  refly: true,
  saveReplay: true,
};

export const GUEST_CAPABILITIES: Capabilities = recordFrom(keysOf(LOCAL_CAPABILITIES), (name) => name === "inspect");

/** The settings that apply to a whole match. */
export type Switches = Readonly<Record<"drawing" | "ceasefire", boolean>>;

export interface Session {
  readonly can: Capabilities;
  /** Replaced by a new object whenever the frames restart. Undefined while there is nothing to show yet. */
  readonly arena: Arena | undefined;
  /** The match whose rockets and pilots can be inspected, if there is one. */
  readonly match: Match | undefined;
  /** Present if the session can save a replay. */
  readonly recorder?: ReplayRecorder;
  /** Present if the session can be rewound. */
  readonly timeline?: Timeline;
  /** Whether the player's recorded inputs are playing, after a change to the past. */
  readonly isPlayingRecorded?: boolean;
  /** While they play, the tick that the change was made at. A further change goes back to it. */
  readonly retryTick?: number | undefined;
  /** Runs one tick of the clock, and calls `SessionOutput.sendFrame` for each frame that results. */
  tick(): void;
  frame(view: ViewOptions): SessionFrame;
  modReports(): readonly ModReport[];
  setInput?(input: PlayerInput): void;
  /** Called after the registry has applied the setting. */
  configure?(setting: ModSetting): void;
  /** Called after the registry has loaded or unloaded mods, with the ids of those that have a new version flying. */
  onModsChanged?(reloaded: readonly string[]): void;
  /** Gives the controls to the player, from the tick that is shown. */
  takeOver?(): void;
  seek?(tick: number): void;
  close(): void;
}

export interface ReflyRequest {
  readonly shot: RecordedShot;
  readonly after: Entrant;
}

/** What a session tells the page. */
export type SessionEvent =
  | { readonly type: "arena"; readonly arena: Arena; readonly can: Capabilities }
  /** A range has counted a trial, or goes on from its past under a change. The frames do not restart. */
  | { readonly type: "range"; readonly mode: RangeMode }
  | { readonly type: "frame"; readonly frame: Frame }
  | { readonly type: "mods"; readonly mods: readonly ModReport[] }
  | { readonly type: "catalogue"; readonly entries: readonly CatalogueEntry[] }
  /** The ids of the mods whose new versions have just loaded. */
  | { readonly type: "reloaded"; readonly ids: readonly string[] }
  /** A fighter's mod has gained or lost its pilot. `pilot` is the mod that drives it now, or undefined for a bot. */
  | { readonly type: "reseated"; readonly mod: string; readonly pilot: string | undefined }
  | { readonly type: "logs"; readonly lines: readonly LogLine[] }
  | { readonly type: "inspection"; readonly inspection: Inspection }
  /** A played or hosted match has ended. A replay has its result in its arena. */
  | ({ readonly type: "over"; readonly hash: string; readonly wasRewound?: boolean } & MatchResult)
  | { readonly type: "timeline"; readonly timeline: TimelineState & { readonly isPlayingRecorded: boolean } }
  | TimelineEvent
  | { readonly type: "problem"; readonly message: string }
  | { readonly type: "refly"; readonly request: ReflyRequest }
  /** Who is in a hosted match. `arena` has the new seat names, but the frames do not restart. */
  | { readonly type: "roster"; readonly roster: Roster; readonly arena: Arena; readonly can: Capabilities }
  /** Sent when a hosted match is joined, and whenever its switches change. */
  | { readonly type: "switches"; readonly switches: Switches }
  /** `problem` is undefined once the page is in sync with the host. */
  | { readonly type: "connection"; readonly problem: ConnectionProblem | undefined };

export type Emit = (event: SessionEvent, transfer?: Transferable[]) => void;

export interface SessionOutput {
  readonly emit: Emit;
  readonly log: (line: LogLine) => void;
  /** Sends the current frame, with any logs and reports that are due. */
  sendFrame(): void;
  /** Sends the mods' reports now. */
  sendReports(): void;
}

export interface SessionContext {
  readonly engine: Engine;
  readonly registry: ModRegistry;
  readonly output: SessionOutput;
}
