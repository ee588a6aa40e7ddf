/**
 * What a host and its guests say to each other. A guest sends a hello and requests as JSON text, and its
 * input as binary (`wire.ts`). The host sends ticks as binary, and all else as letters (`messages.ts`).
 * It is one ordered stream, so an event takes effect between the same two ticks for everyone.
 */

import * as v from "valibot";
import { paramValueSchema } from "#runtime";
import { TEAMS } from "../sim/game-modes.ts";
import type { ModRecord } from "../sim/scoring.ts";
import type { MatchInput } from "../sim/setup.ts";
import type { MatchSnapshot } from "../sim/snapshot.ts";

/** Raise it with any change to what is sent, snapshots included. */
export const PROTOCOL = 2;
export const MATCH_PATH = "/match";

export const MAX_SEATS = 8;
/** Players and spectators together. */
export const MAX_PAGES = 16;
/** At a message a tick, the headers alone would fill a modem. */
export const TICKS_PER_MESSAGE = 4;
export const TICKS_PER_CHECKSUM = 100;
/** Between the end of one match and the start of the next. */
export const INTERVAL_SECONDS = 12;
export const MAX_NAME_LENGTH = 20;
/** Versions of mods that a guest holds on to. Their digests are most of the longest hello. */
export const MAX_KEPT_MODS = 128;
export const MAX_GUEST_MESSAGE_BYTES = 16_384;

/** WebSocket close codes. After `refused` and `tooBig` the guest does not try again. */
export const CLOSE = { refused: 4000, retry: 4001, tooBig: 1009 } as const;

/** The other side has sent what no page or host of ours would. The message completes "It sent …". */
export class ProtocolError extends Error {}

const textUpTo = (length: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(length));

/** Every version's hello must have these, so that any two versions can tell that they differ. */
export const versionSchema = v.object({ protocol: v.number(), rules: v.optional(v.string()) });

export const helloSchema = v.strictObject({
  protocol: v.number(),
  rules: v.string(),
  /** The hash of the guest's boot image. Snapshots are deltas from that image, so it must be the host's. */
  bootImage: v.string(),
  token: textUpTo(200),
  /** A secret of the guest's own making. Whoever comes back with it gets the same seat. */
  ticket: v.pipe(textUpTo(64), v.minLength(16)),
  /** That of the browser's last tab. If its player is away, this page takes their place. */
  formerTicket: v.optional(textUpTo(64)),
  /** The digests of the mods that it has already. */
  mods: v.pipe(v.array(textUpTo(64)), v.maxLength(MAX_KEPT_MODS)),
});

const joinRequestSchema = v.strictObject({
  type: v.literal("place"),
  name: textUpTo(200),
  /** `player` leaves the team to the host. */
  as: v.picklist(["player", "spectator", ...TEAMS]),
});

export const guestRequestSchema = v.variant("type", [
  joinRequestSchema,
  v.strictObject({ type: v.literal("resync"), because: v.picklist(["mismatch", "slow"]) }),
]);

/** For the page that has the host's own link. */
export const modSettingSchema = v.variant("type", [
  v.strictObject({ type: v.literal("params"), id: v.string(), values: v.record(v.string(), paramValueSchema) }),
  v.strictObject({ type: v.literal("drawing"), enabled: v.boolean() }),
  v.strictObject({ type: v.literal("ceasefire"), enabled: v.boolean() }),
  v.strictObject({ type: v.literal("liftQuarantine"), id: v.string() }),
]);

export type Hello = v.InferOutput<typeof helloSchema>;
export type JoinRequest = v.InferOutput<typeof joinRequestSchema>;
export type GuestRequest = v.InferOutput<typeof guestRequestSchema>;

export interface Roster {
  readonly isHost: boolean;
  /** For the host alone: the links to give to friends. */
  readonly invitations: readonly string[];
  readonly hasTeams: boolean;
  /** The seat of the page that this is sent to, and the name that it was given. */
  readonly you: number | null;
  readonly name: string;
  /** Why it did not get the place that it asked for. */
  readonly refusal: string | null;
  readonly people: readonly { readonly name: string; readonly seat: number | null; readonly isAway: boolean }[];
}

export interface Result {
  readonly mods: readonly ModRecord[];
  readonly hash: string;
}

export type ControlMessage =
  /** The whole match, in place of all that came before. */
  | { readonly type: "snapshot"; readonly snapshot: MatchSnapshot; readonly modIds: readonly string[] }
  | { readonly type: "inputs"; readonly inputs: readonly MatchInput[] }
  | { readonly type: "roster"; readonly roster: Roster }
  | { readonly type: "over"; readonly result: Result };

/** Input names a mod by its place in a list, which both sides grow in the same way. Place 0 is for no mod. */
export function noteModId(modIds: string[], event: MatchInput): void {
  if (event.type === "load" && !modIds.includes(event.mod.source.id)) modIds.push(event.mod.source.id);
}
