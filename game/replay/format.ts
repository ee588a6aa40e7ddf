/**
 * A replay is gzipped JSON in two parts. The tracks (stored as `film`) say what happened. They are all that watching
 * needs, so they play in every later release. The input log (stored as `script`) lets `--verify` run the match again.
 */

import { Gunzip, gzipSync, strToU8 } from "fflate";
import * as v from "valibot";
import {
  anyNumber,
  CappedBuffer,
  COLOR_PATTERN,
  checkJsonSize,
  decodeBytes,
  END_REASONS,
  FieldError,
  fields,
  formatVersion,
  InputError,
  inFile,
  inMiB,
  integerFrom,
  listOf,
  oneOf,
  parseFields,
  parseJsonFile,
  shouldBe,
  text,
} from "#runtime";
import { MAX_PITS, MAX_WALLS, rectSchema } from "../sim/map.ts";
import { toTicks } from "../sim/rules.ts";
import { MAX_DURATION, MAX_PLAYERS } from "../sim/rules-schema.ts";

/** Format 2 adds flares, and rockets that end by splitting. Format 1 is read as it is. */
export const REPLAY_FORMAT = 2;
export const REPLAY_KIND = "rocketthink replay";
export const MAX_REPLAY_BYTES = 64 * 1024 * 1024;
export const MAX_REPLAY_TICKS = toTicks(MAX_DURATION);
/** The costs of `JSON.parse`. The limit is more than the recorder's own limits allow it to write. */
const REPLAY_COSTS = { item: 1, line: 1, piece: 1, repeatedKey: 0, limit: 20_000_000 };
const MAX_ENTRIES = 1_000_000;

/** Playback interpolates linearly between samples. Under the default rules, the error is within half a unit. */
export const TICKS_PER_SAMPLE = 4;
export const STEPS_PER_UNIT = 4;

/** A list of numbers, usually delta-encoded. A custom check validates it in one pass, since there can be millions. */
export const seriesSchema = v.custom<number[]>(
  (input) => Array.isArray(input) && input.every(Number.isFinite),
  shouldBe("a list of numbers"),
);

export function deltaEncode(values: readonly number[]): number[] {
  return values.map((value, index) => value - (values[index - 1] ?? 0));
}

export function deltaDecode(differences: readonly number[]): number[] {
  let sum = 0;
  return differences.map((difference) => {
    sum += difference;
    return sum;
  });
}

const tick = integerFrom(0, MAX_REPLAY_TICKS);
const seat = integerFrom(0, MAX_PLAYERS - 1);

/** `x` and `y` use delta-of-delta encoding, so for smooth motion nearly all of their values are 0 or ±1. */
const tracksSchema = fields({
  ticks: tick,
  walls: listOf(rectSchema, 2 * MAX_WALLS),
  pits: v.optional(listOf(rectSchema, 2 * MAX_PITS)),
  bounds: v.nullable(rectSchema),
  seats: listOf(
    fields({ name: text, team: text, x: seriesSchema, y: seriesSchema, facingDeg: seriesSchema, health: seriesSchema }),
    MAX_PLAYERS,
  ),
  rockets: listOf(
    fields({
      seat,
      mod: text,
      color: v.pipe(text, v.regex(COLOR_PATTERN, shouldBe("a colour"))),
      launch: tick,
      x: seriesSchema,
      y: seriesSchema,
      last: fields({ tick, x: anyNumber, y: anyNumber, end: v.nullable(oneOf(END_REASONS)) }),
    }),
    MAX_ENTRIES,
  ),
  flares: v.optional(listOf(fields({ seat, launch: tick, x: seriesSchema, y: seriesSchema }), MAX_ENTRIES), []),
  /** Shots from the gun, each as the x and y of its start and of its end. */
  bursts: listOf(fields({ tick, line: seriesSchema }), MAX_ENTRIES),
  /** `gone` alternates the tick at which the pickup was taken and the tick at which it came back. */
  pickups: listOf(fields({ x: anyNumber, y: anyNumber, gone: seriesSchema }), MAX_PLAYERS),
  kills: listOf(fields({ tick, killer: seat, victim: seat, mod: text }), MAX_ENTRIES),
});

export const replaySchema = fields({
  kind: v.literal(REPLAY_KIND, shouldBe(`"${REPLAY_KIND}"`)),
  format: formatVersion(REPLAY_FORMAT, 1),
  /** The RULES_FINGERPRINT of the release that recorded the replay. */
  rules: text,
  film: tracksSchema,
  /** The input log. Its schema can change with the rules, so it is validated only when the replay is verified. */
  script: v.unknown(),
});

export type Tracks = v.InferOutput<typeof tracksSchema>;
export type Replay = v.InferOutput<typeof replaySchema>;

export function encodeReplay(replay: Replay): Uint8Array<ArrayBuffer> {
  return gzipSync(strToU8(JSON.stringify(replay)), { mtime: 0 }) as Uint8Array<ArrayBuffer>;
}

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Input is fed in small chunks, so that a gzip bomb is stopped soon after it passes the size limit. */
const CHUNK_BYTES = 16_384;

function gunzip(file: string, bytes: Uint8Array): Uint8Array {
  const tooBig = new InputError(`The replay unpacks to over the limit of ${inMiB(MAX_REPLAY_BYTES)}.`, inFile(file));
  const damaged = new InputError("The replay is damaged or cut short.", inFile(file));
  const content = new CappedBuffer(MAX_REPLAY_BYTES, tooBig);
  const stream = new Gunzip(content.write);
  try {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
      stream.push(bytes.subarray(start, start + CHUNK_BYTES), start + CHUNK_BYTES >= bytes.length);
  } catch (error) {
    throw error === tooBig ? error : damaged;
  }
  // fflate does not check the size that ends a gzip file, and misses a cut that falls in a convenient place.
  const trailer = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 4 || trailer.getUint32(bytes.length - 4, true) !== content.size) throw damaged;
  return content.bytes();
}

function parseReplay(json: unknown): Replay {
  if (typeof json !== "object" || json === null || !("kind" in json || "film" in json))
    throw new FieldError([], "is not a Rocketthink replay.");
  const replay = parseFields(replaySchema, json);
  const { seats, rockets, kills } = replay.film;
  const stray = rockets.findIndex((rocket) => rocket.seat >= seats.length || rocket.last.tick < rocket.launch);
  if (stray >= 0)
    throw new FieldError(["film", "rockets", stray], "has a seat that is not in the film, or ends before its launch.");
  const badKill = kills.findIndex(({ killer, victim }) => Math.max(killer, victim) >= seats.length);
  if (badKill >= 0) throw new FieldError(["film", "kills", badKill], "has a seat that is not in the film.");
  return replay;
}

/** Nobody edits a longer replay by hand. */
const MAX_EDITED_LENGTH = 4_000_000;

/** Reads a replay, gzipped or not. */
export function decodeReplay(file: string, bytes: Uint8Array): Replay {
  const content = decodeBytes(isGzip(bytes) ? gunzip(file, bytes) : bytes);
  checkJsonSize(file, content, REPLAY_COSTS);
  try {
    return parseReplay(JSON.parse(content));
  } catch (error) {
    if (error instanceof FieldError) throw new InputError(error.message, inFile(file));
    if (content.length > MAX_EDITED_LENGTH)
      throw new InputError("The replay is damaged: it is not valid JSON.", inFile(file));
    // `parseJsonFile` is slower than `JSON.parse`, but it allows comments and gives the line of a mistake.
    return parseJsonFile(file, content, parseReplay);
  }
}
