/**
 * The protocol between a host and its guests, which run the match in deterministic lockstep. A guest sends a hello and
 * requests as JSON text, and its input frames as binary (`tick-codec.ts`). The host sends ticks as binary, and
 * everything else as control messages (`control-codec.ts`). Ticks and control messages share one ordered stream, so an
 * input takes effect between the same two ticks for everyone.
 */

import * as v from "valibot";
import { type CompiledMod, type ModReport, paramValueSchema } from "#runtime";
import { TEAMS } from "../sim/game-modes.ts";
import type { MatchResult } from "../sim/result.ts";
import type { MatchInput } from "../sim/setup.ts";
import type { MatchSnapshot } from "../sim/snapshot.ts";

/** The protocol's version. Raise it with any change to what is sent, snapshots included. */
export const PROTOCOL_VERSION = 8;
export const MATCH_PATH = "/match";

export const MAX_SEATS = 8;
/** The limit on players and spectators together. */
export const MAX_CLIENTS = 16;
/** Ticks are batched, because at one message a tick the packet headers alone would saturate a modem. */
export const TICKS_PER_MESSAGE = 4;
export const TICKS_PER_CHECKSUM = 100;
/** The pause between the end of one match and the start of the next. */
export const INTERMISSION_SECONDS = 12;
export const MAX_NAME_LENGTH = 20;
/** The name of someone who gives none. */
export const defaultName = (isHost: boolean): string => (isHost ? "Host" : "Guest");
/** How many mod versions a guest caches. A hello lists their digests, so this limit largely sets its maximum size. */
export const MAX_CACHED_MODS = 128;
export const MAX_GUEST_MESSAGE_BYTES = 16_384;

/** WebSocket close codes. After `refused` or `tooBig`, the guest does not reconnect. */
export const CLOSE = { refused: 4000, retry: 4001, tooBig: 1009 } as const;

/** The peer has broken the protocol. On the host, the message completes the sentence "It sent …". */
export class ProtocolError extends Error {}

const textUpTo = (length: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(length));

/** Every version's hello must have these fields, so that any two versions can tell that they differ. */
export const versionSchema = v.object({ protocol: v.number(), rules: v.optional(v.string()) });

export const helloSchema = v.strictObject({
  protocol: v.number(),
  rules: v.string(),
  /** The hash of the guest's boot image. Snapshots are deltas from that image, so it must match the host's. */
  bootImage: v.string(),
  token: textUpTo(200),
  /** A session secret that the guest generates. A page that reconnects with the same ticket gets the same seat. */
  ticket: v.pipe(textUpTo(64), v.minLength(16)),
  /** A secret that all the tabs of one browser share. Only a page that has it can take over the seat of another tab. */
  browser: v.optional(textUpTo(64)),
  /** The digests of the mods that the guest has cached. */
  mods: v.pipe(v.array(textUpTo(64)), v.maxLength(MAX_CACHED_MODS)),
});

const joinRequestSchema = v.strictObject({
  type: v.literal("seat"),
  name: textUpTo(200),
  /** With `player`, the host chooses the team. */
  as: v.picklist(["player", "spectator", ...TEAMS]),
});

export const guestRequestSchema = v.variant("type", [
  joinRequestSchema,
  // Moves the place that `Roster.otherTab` names to this page.
  v.strictObject({ type: v.literal("move") }),
  // `base` means that the page made other base images than the host's, and so needs a snapshot that is not a delta.
  v.strictObject({ type: v.literal("resync"), because: v.picklist(["mismatch", "slow", "base"]) }),
  // Asks for an unused mod to be loaded, which is how a page comes by its code.
  v.strictObject({ type: v.literal("use"), id: v.string() }),
]);

/** Only the page that was opened with the host's own link may send these requests. */
export const hostRequestSchema = v.variant("type", [
  // Puts a private mod in the match.
  v.strictObject({ type: v.literal("add"), id: v.string() }),
  v.strictObject({ type: v.literal("params"), id: v.string(), values: v.record(v.string(), paramValueSchema) }),
  v.strictObject({ type: v.literal("drawing"), enabled: v.boolean() }),
  v.strictObject({ type: v.literal("ceasefire"), enabled: v.boolean() }),
  v.strictObject({ type: v.literal("liftQuarantine"), id: v.string() }),
]);

export type Hello = v.InferOutput<typeof helloSchema>;
export type JoinRequest = v.InferOutput<typeof joinRequestSchema>;
export type GuestRequest = v.InferOutput<typeof guestRequestSchema>;
export type HostRequest = v.InferOutput<typeof hostRequestSchema>;

export interface Roster {
  readonly isHost: boolean;
  /** The links to give to friends. The list is empty for every page but the host's. */
  readonly invitations: readonly string[];
  /** The host's mods that are not in the match. This list too is empty for every page but the host's. */
  readonly privateMods: readonly ListedMod[];
  /** Whether a host's page has sent a setting yet. The first one brings the params that its browser has stored. */
  readonly isConfigured: boolean;
  readonly hasTeams: boolean;
  /** The seat of the page that receives this roster. `name` is the name that the host gave its user. */
  readonly you: number | null;
  readonly name: string;
  /** The seat that is kept, with its score, while this page's user watches. */
  readonly keptSeat: number | null;
  /** The place that another tab of this browser has, if this page has none. `wasHere` means that it moved from this page. */
  readonly otherTab: { readonly name: string; readonly seat: number; readonly wasHere: boolean } | null;
  /** Why the page's last join request was refused, for as long as that still holds. */
  readonly refusal: string | null;
  readonly people: readonly { readonly name: string; readonly seat: number | null; readonly isAway: boolean }[];
}

export interface HostedResult extends MatchResult {
  readonly hash: string;
}

/** What a page needs to list a mod that the match has not loaded. */
export interface ListedMod extends Pick<CompiledMod, "hash" | "manifest" | "main"> {
  readonly report: ModReport;
}

/** The whole state of the match, which supersedes every earlier message. */
export interface SnapshotMessage {
  readonly type: "snapshot";
  readonly snapshot: MatchSnapshot;
  /** Present if the snapshot is a delta: see `snapshot-delta.ts`. */
  readonly baseHash?: string;
  readonly modIds: readonly string[];
  /** A `load` or `unload` input for one of these ends its listing. */
  readonly unused: readonly ListedMod[];
}

export type ControlMessage =
  | SnapshotMessage
  | { readonly type: "inputs"; readonly inputs: readonly MatchInput[] }
  | { readonly type: "roster"; readonly roster: Roster }
  | { readonly type: "over"; readonly result: HostedResult };

/**
 * An input frame names a mod by its index in `modIds`. The host and the guests all build that list with this function,
 * so their indices agree. Index 0 means no mod.
 */
export function registerModId(modIds: string[], input: MatchInput): void {
  if (input.type === "load" && !modIds.includes(input.mod.source.id)) modIds.push(input.mod.source.id);
}
