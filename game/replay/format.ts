/**
 * A replay is gzipped JSON in two halves. `film` is what happened, and is all that watching needs, so it
 * plays in every later release. `script` is why it happened, and lets `--verify` run the match again.
 */
import { Gunzip, gzipSync, strToU8 } from "fflate";
import * as v from "valibot";
import { InputError } from "../../runtime/common/errors.ts";
import { parseJsonFile } from "../../runtime/common/json-file.ts";
import {
  anyNumber,
  FieldError,
  fields,
  formatVersion,
  integerFrom,
  listOf,
  oneOf,
  parseFields,
  shouldBe,
  text,
} from "../../runtime/common/schema.ts";
import { decodeText } from "../../runtime/common/text.ts";
import { COLOR_PATTERN } from "../../runtime/sandbox/description.ts";
import { END_REASONS } from "../../runtime/world/types.ts";
import { MAX_DURATION, MAX_PLAYERS } from "../lab/scenario-schema.ts";
import { MAX_WALLS, rectSchema } from "../sim/map.ts";
import { toTicks } from "../sim/rules.ts";

export const REPLAY_FORMAT = 1;
export const REPLAY_KIND = "rocketthink replay";
export const MAX_REPLAY_BYTES = 64 * 1024 * 1024;
export const MAX_REPLAY_TICKS = toTicks(MAX_DURATION);
const MAX_ENTRIES = 1_000_000;

/** Between samples a path is taken to be straight, which at the default rules is within half a unit. */
export const TICKS_PER_SAMPLE = 4;
export const STEPS_PER_UNIT = 4;

/** Whole numbers, each written as its difference from the last. Checked in one pass, since there are millions. */
export const seriesSchema = v.custom<number[]>(
  (input) => Array.isArray(input) && input.every(Number.isFinite),
  shouldBe("a list of numbers"),
);

export function toDifferences(values: readonly number[]): number[] {
  return values.map((value, index) => value - (values[index - 1] ?? 0));
}

export function fromDifferences(differences: readonly number[]): number[] {
  let sum = 0;
  return differences.map((difference) => {
    sum += difference;
    return sum;
  });
}

const tick = integerFrom(0, MAX_REPLAY_TICKS);
const seat = integerFrom(0, MAX_PLAYERS - 1);

/** `x` and `y` are differences of differences, which for smooth motion are nearly all 0 or 1. */
const filmSchema = fields({
  ticks: tick,
  walls: listOf(rectSchema, 2 * MAX_WALLS),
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
  /** Shots from the gun, each as the x and y of its start and of its end. */
  bursts: listOf(fields({ tick, line: seriesSchema }), MAX_ENTRIES),
  /** `gone` has the ticks at which it was taken and at which it came back, in turn. */
  pickups: listOf(fields({ x: anyNumber, y: anyNumber, gone: seriesSchema }), MAX_PLAYERS),
  kills: listOf(fields({ tick, killer: seat, victim: seat, mod: text }), MAX_ENTRIES),
});

export const replaySchema = fields({
  kind: v.literal(REPLAY_KIND, shouldBe(`"${REPLAY_KIND}"`)),
  format: formatVersion(REPLAY_FORMAT),
  /** The RULES_FINGERPRINT of the release that made it. */
  rules: text,
  film: filmSchema,
  /** Its shape belongs to those rules, so it is checked only when it is run. */
  script: v.unknown(),
});

export type Film = v.InferOutput<typeof filmSchema>;
export type Replay = v.InferOutput<typeof replaySchema>;

export function encodeReplay(replay: Replay): Uint8Array<ArrayBuffer> {
  return gzipSync(strToU8(JSON.stringify(replay)), { mtime: 0 }) as Uint8Array<ArrayBuffer>;
}

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Small enough that one piece cannot unpack to much more than the limit. */
const PIECE_BYTES = 16_384;

function gunzip(file: string, bytes: Uint8Array): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Gunzip((piece) => {
    size += piece.length;
    pieces.push(piece);
  });
  try {
    for (let start = 0; start < bytes.length && size <= MAX_REPLAY_BYTES; start += PIECE_BYTES) {
      stream.push(bytes.subarray(start, start + PIECE_BYTES), start + PIECE_BYTES >= bytes.length);
    }
  } catch {
    throw new InputError("The replay is damaged or cut short.", { file, line: null });
  }
  if (size > MAX_REPLAY_BYTES)
    throw new InputError(`The replay unpacks to over the limit of ${MAX_REPLAY_BYTES / 2 ** 20} MiB.`, {
      file,
      line: null,
    });
  const whole = new Uint8Array(size);
  pieces.reduce((offset, piece) => {
    whole.set(piece, offset);
    return offset + piece.length;
  }, 0);
  return whole;
}

function parseReplay(json: unknown): Replay {
  if (typeof json !== "object" || json === null || !("kind" in json || "film" in json))
    throw new FieldError([], "is not a Rocketthink replay.");
  const replay = parseFields(replaySchema, json);
  const { seats, rockets, kills } = replay.film;
  const stray = rockets.findIndex((rocket) => rocket.seat >= seats.length || rocket.last.tick < rocket.launch);
  if (stray >= 0)
    throw new FieldError(["film", "rockets", stray], "has a seat that is not in the film, or ends before its launch.");
  const odd = kills.findIndex(({ killer, victim }) => Math.max(killer, victim) >= seats.length);
  if (odd >= 0) throw new FieldError(["film", "kills", odd], "has a seat that is not in the film.");
  return replay;
}

/** Reads a replay, gzipped or not. */
export function decodeReplay(file: string, bytes: Uint8Array): Replay {
  const content = decodeText(isGzip(bytes) ? gunzip(file, bytes) : bytes);
  try {
    return parseReplay(JSON.parse(content));
  } catch (error) {
    if (error instanceof FieldError) throw new InputError(error.message, { file, line: null });
    // The slower reader allows comments, and can say where a mistake is.
    return parseJsonFile(file, content, parseReplay);
  }
}
