/** The half of a replay that can be run again: the setup, every input, and the source of every mod that flew. */

import * as v from "valibot";
import {
  anyNumber,
  fields,
  flag,
  integerFrom,
  listOf,
  numberFrom,
  oneOf,
  paramValueSchema,
  recordFrom,
  recordOf,
  shouldBe,
  text,
} from "#runtime";
import { MAX_COORDINATE, MAX_PITS, MAX_WALLS, rectSchema } from "../sim/map.ts";
import { DEFAULT_RULES, TICKS_PER_SECOND } from "../sim/rules.ts";
import { MAX_PLAYERS, rulesSchema } from "../sim/rules-schema.ts";
import { COUNTERMEASURES, SKILLS } from "../sim/setup.ts";
import { MAX_REPLAY_TICKS, seriesSchema } from "./format.ts";

export const TICKS_PER_HASH = TICKS_PER_SECOND;
const MAX_ENTRIES = 1_000_000;

const bounded = numberFrom(-MAX_COORDINATE, MAX_COORDINATE);
const point = fields({ x: bounded, y: bounded });
const seat = integerFrom(0, MAX_PLAYERS - 1);
const values = recordOf(paramValueSchema);
const typed = <const Type extends string, const Entries extends v.ObjectEntries>(
  type: Type,
  entries: Entries,
): ReturnType<typeof fields<{ type: v.LiteralSchema<Type, undefined> } & Entries>> =>
  fields({ type: v.literal(type), ...entries });

const control = v.variant(
  "type",
  [
    typed("input", {}),
    typed("vacant", {}),
    typed("straight", {}),
    typed("weave", { amplitude: numberFrom(0, 1000), period: numberFrom(0.1, MAX_COORDINATE), phase: bounded }),
    typed("circle", { radius: bounded }),
    typed("break", { range: bounded, accel: bounded }),
    typed("waypoints", { points: listOf(point, MAX_ENTRIES), speed: bounded, loop: flag }),
    typed("bot", { skill: oneOf(SKILLS), mods: listOf(text, MAX_ENTRIES) }),
    typed("pilot", { mod: text, weapon: v.optional(text), params: v.optional(values) }),
  ],
  shouldBe("a kind of control"),
);

const seatSetup = fields({
  name: text,
  team: text,
  control,
  position: v.optional(point),
  velocity: v.optional(point),
  health: v.optional(anyNumber),
  countermeasures: v.optional(fields(recordFrom(COUNTERMEASURES, () => v.optional(bounded)))),
});

export const setupSchema = fields({
  seed: anyNumber,
  rules: v.pipe(
    rulesSchema,
    v.transform((rules) => ({ ...DEFAULT_RULES, ...rules })),
  ),
  walls: listOf(rectSchema, 2 * MAX_WALLS),
  pits: v.optional(listOf(rectSchema, 2 * MAX_PITS)),
  bounds: v.nullable(rectSchema),
  spawns: listOf(point, MAX_PLAYERS),
  pickups: v.optional(listOf(point, MAX_PLAYERS)),
  fragLimit: v.optional(anyNumber),
  timeLimit: v.optional(anyNumber),
  randomStream: v.optional(text),
  seats: listOf(seatSetup, MAX_PLAYERS),
});

const event = v.variant(
  "type",
  [
    typed("shot", {
      seat,
      mod: text,
      heading: bounded,
      params: v.optional(values),
      aim: v.optional(fields({ x: anyNumber, y: anyNumber })),
      triggerAt: v.optional(bounded),
      trackedSeat: v.optional(seat),
    }),
    // Indexes into `sources`: the mod, and then the libraries that it was linked with.
    typed("load", { sources: listOf(integerFrom(0, MAX_ENTRIES), MAX_ENTRIES) }),
    typed("seat", { seat, setup: seatSetup }),
    typed("unload", { id: text }),
    typed("params", { id: text, values }),
    typed("drawing", { enabled: flag }),
    typed("ceasefire", { enabled: flag }),
  ],
  shouldBe("a kind of event"),
);

/**
 * Player inputs far outnumber the other match inputs, so they are stored in columns. `tick`, `aimX` and `aimY` are
 * delta-encoded, and `mod` is an index into `modIds`.
 */
export const INPUT_COLUMNS = ["tick", "moveX", "moveY", "aimX", "aimY", "buttons", "mod"] as const;
export type InputRow = Record<(typeof INPUT_COLUMNS)[number], number>;

const inputs = fields({ seat, ...recordFrom(INPUT_COLUMNS, () => seriesSchema) });

export const inputLogSchema = fields({
  setup: setupSchema,
  sources: listOf(fields({ id: text, files: recordOf(text) }), MAX_ENTRIES),
  events: listOf(fields({ tick: integerFrom(0, MAX_REPLAY_TICKS), event }), MAX_ENTRIES),
  modIds: listOf(text, MAX_ENTRIES),
  inputs: listOf(inputs, MAX_PLAYERS),
  /** The match's hash after each whole second, and then at the end. */
  hashes: listOf(text, MAX_ENTRIES),
  /** How the match ended, which `summary.ts` reads. Not every replay has it. */
  result: v.optional(v.unknown()),
});

export type InputLog = v.InferOutput<typeof inputLogSchema>;
export type InputColumns = InputLog["inputs"][number];

/** Encodes or decodes the delta-encoded columns. */
export function mapDeltaColumns(columns: InputColumns, convert: (series: number[]) => number[]): InputColumns {
  return { ...columns, ...recordFrom(["tick", "aimX", "aimY"], (name) => convert(columns[name])) };
}
