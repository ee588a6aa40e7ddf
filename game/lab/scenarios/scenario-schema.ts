/** The scenario file format. The published JSON Schema, with its descriptions, is generated from this schema. */

import * as v from "valibot";
import {
  about,
  alsoWritten,
  anyNumber,
  END_REASONS,
  fields,
  flag,
  formatVersion,
  integerFrom,
  isRecord,
  listOf,
  numberFrom,
  oneOf,
  paramValueSchema,
  recordFrom,
  recordOf,
  shouldBe,
  spellingOf,
  suggest,
  text,
} from "#runtime";
import { MAX_COORDINATE, MAX_WALLS, pairOf, pitsSchema, rectSchema } from "../../sim/map.ts";
import { DT, GUN, RULESET_NAMES } from "../../sim/rules.ts";
import { MAX_DURATION, MAX_PLAYERS, rulesSchema } from "../../sim/rules-schema.ts";
import { SKILLS } from "../../sim/setup.ts";

export const SCENARIO_FORMAT = 1;

export const MAX_SHOTS = 100_000;
export const MAX_TRIALS = 100_000;
/** A challenge is scored on every save. */
export const MAX_CHALLENGE_TRIALS = 400;
const MAX_FRAG_LIMIT = 1000;
const MAX_WAYPOINTS = 1000;
const MAX_SPEED = 100_000;

/** A starting value: either fixed, or drawn uniformly from a range with each trial's seed. */
export type Varying = number | { readonly min: number; readonly max: number };

function varying(min: number, max: number): v.GenericSchema<Varying> {
  const fixed = numberFrom(min, max);
  const range = v.pipe(
    fields({ min: fixed, max: fixed }),
    v.check((given) => given.min <= given.max, "has a min that is more than its max."),
  );
  // A union's error message would cover both forms at once, so the input's type selects the form to check. The union is
  // used only when there is no input, as when the JSON Schema is generated.
  return v.lazy((input) =>
    input === undefined
      ? v.union([fixed, range], shouldBe("a number"))
      : typeof input === "object" && input !== null
        ? range
        : fixed,
  );
}

const pointSchema = pairOf(varying(-MAX_COORDINATE, MAX_COORDINATE));

const BEHAVIOURS = [
  fields({ type: v.literal("straight") }),
  fields({
    type: v.literal("weave"),
    amplitude: v.optional(about("How far it sways to each side of its course.", varying(0, 1000)), 80),
    period: v.optional(about("Seconds for one whole weave.", varying(0.1, MAX_DURATION)), 2),
    phase: v.optional(about("Where in the weave it starts, from 0 to 1.", varying(0, 1)), 0),
  }),
  fields({
    type: v.literal("circle"),
    radius: v.optional(about("Positive turns clockwise on the screen.", varying(-MAX_COORDINATE, MAX_COORDINATE)), 200),
  }),
  fields({
    type: v.literal("break"),
    range: v.optional(about("It turns once a closing rocket is this near.", varying(0, MAX_COORDINATE)), 250),
    accel: v.optional(about("How hard it turns, in u/s².", varying(0, MAX_SPEED)), 1500),
  }),
  fields({
    type: v.literal("waypoints"),
    points: listOf(pointSchema, MAX_WAYPOINTS),
    speed: v.optional(varying(0, MAX_SPEED), 320),
    loop: v.optional(flag, false),
  }),
  fields({
    type: v.literal("bot"),
    skill: v.optional(oneOf(SKILLS), "normal"),
    mods: v.optional(about("What it fires. With none, it only moves.", listOf(text, 100)), []),
  }),
  fields({
    type: v.literal("pilot"),
    mod: v.optional(about("The mod whose pilot drives the player. Default: the mod under test.", text)),
    weapon: v.optional(about("The mod whose rockets it fires. Default: its own.", text)),
    preset: v.optional(text),
    params: v.optional(recordOf(paramValueSchema), {}),
  }),
] as const;

const BEHAVIOUR_TYPES = BEHAVIOURS.map(({ entries }) => entries.type.literal);

const exactBehaviour = v.variant("type", BEHAVIOURS, (issue) =>
  issue.path
    ? `cannot be ${issue.received}. ${suggest(String(issue.input), BEHAVIOUR_TYPES)}`
    : shouldBe('an object such as { "type": "weave" }')(issue),
);

const behaviourInAnyCase = v.pipe(
  v.looseObject({ type: text }),
  v.transform((input): unknown => ({ ...input, type: spellingOf(input.type, BEHAVIOUR_TYPES) })),
  exactBehaviour as v.GenericSchema<unknown, v.InferOutput<typeof exactBehaviour>>,
);
const behaviourSchema = v.lazy((input) =>
  isRecord(input) && typeof input.type === "string" ? behaviourInAnyCase : exactBehaviour,
);

/** The distance at which a countermeasure is used. `true` stands for the usual one, and `false` for never. */
function usedWithin(usual: number): v.GenericSchema<Varying | undefined> {
  const range = v.optional(varying(0, MAX_COORDINATE));
  const either = alsoWritten(
    range,
    (input) => typeof input === "boolean",
    flag,
    (isOn) => (isOn ? usual : undefined),
  );
  return about(`The distance of a closing rocket at which to use it, or true for ${usual}.`, either);
}

const countermeasuresSchema = fields({
  dash: v.optional(usedWithin(200)),
  gun: v.optional(usedWithin(GUN.range)),
  flare: v.optional(usedWithin(500)),
});

const PLAYER_FIELDS = {
  name: text,
  team: v.optional(
    about(
      "Default: a team of its own.",
      alsoWritten(text, (input) => typeof input === "number", anyNumber, String),
    ),
  ),
  position: v.optional(about("With a fragLimit, the default is one of the map's spawn points.", pointSchema)),
  velocity: v.optional(pairOf(varying(-MAX_SPEED, MAX_SPEED)), [0, 0]),
  health: v.optional(varying(1, 1e12)),
  countermeasures: v.optional(about("What the player does about rockets.", countermeasuresSchema)),
};

const playerSchema = alsoWritten(
  fields({ ...PLAYER_FIELDS, behaviour: v.optional(behaviourSchema, { type: "straight" }) }),
  (input) => isRecord(input) && "behavior" in input && !("behaviour" in input),
  fields({ ...PLAYER_FIELDS, behavior: behaviourSchema }),
  ({ behavior, ...player }) => ({ ...player, behaviour: behavior }),
);

const shotSchema = fields({
  by: about("A player's name.", text),
  at: v.optional(about("When, in seconds.", varying(0, MAX_DURATION)), 0),
  aimAt: v.optional(
    about("A player to put the crosshair on. headingDeg is then measured from the line to them.", text),
  ),
  trackAim: v.optional(about("Whether the crosshair stays on aimAt for the whole flight.", flag)),
  triggerAt: v.optional(about("Seconds after the launch from which the trigger is held.", varying(0, MAX_DURATION))),
  headingDeg: v.optional(about("0 is right and 90 is down.", varying(-3600, 3600)), 0),
  count: v.optional(about("How many times to fire it.", integerFrom(1, MAX_SHOTS)), 1),
  every: v.optional(about("Seconds between those times.", numberFrom(0, MAX_DURATION)), 0),
  mod: v.optional(about("Default: the mod under test.", text)),
  preset: v.optional(text),
  params: v.optional(recordOf(paramValueSchema), {}),
});

const bound = v.optional(fields({ min: v.optional(anyNumber), max: v.optional(anyNumber) }));

/** The figures of the players that the mod under test drives. The last two need a frag limit too. */
export const PILOT_FIGURES = [
  "damageDealt",
  "damageTaken",
  "survivalRate",
  "timeToKill",
  "winRate",
  "fragLead",
] as const;
export type PilotFigure = (typeof PILOT_FIGURES)[number];
export const needsFragLimit = (name: FigureName): boolean => name === "winRate" || name === "fragLead";
export const isRate = (name: FigureName): boolean => name.endsWith("Rate");

const ROCKET_FIGURES = ["hitRate", "missDistance", "timeToHit", "damage", "effort", "opsPerTick"] as const;
export const FIGURE_NAMES = [...ROCKET_FIGURES, ...PILOT_FIGURES] as const;
export type FigureName = (typeof FIGURE_NAMES)[number];

const boundsSchema = fields(recordFrom(FIGURE_NAMES, () => bound));
export type Bounds = v.InferOutput<typeof boundsSchema>;

export const MEDALS = ["bronze", "silver", "gold"] as const;
export type Medal = (typeof MEDALS)[number];

const textUpTo = (length: number): v.GenericSchema<string> =>
  v.pipe(text, v.maxLength(length, `is over the limit of ${length} characters.`));

/** JSON has no text of several lines, so a list of lines stands for one. */
const linesSchema = alsoWritten(
  listOf(textUpTo(200), 200),
  (input) => typeof input === "string",
  textUpTo(40_000),
  (all) => all.split("\n"),
);

const challengeSchema = fields({
  title: textUpTo(80),
  brief: about("What to do, in a few lines.", textUpTo(1000)),
  hints: v.optional(about("Shown one at a time.", listOf(textUpTo(1000), 10)), []),
  starter: v.optional(about("The main.ts that a player starts from, as a list of lines.", linesSchema)),
  medals: about("Each needs its own targets and those below it.", fields(recordFrom(MEDALS, () => boundsSchema))),
  best: v.optional(about("The figure of a personal best.", oneOf(FIGURE_NAMES)), "damage"),
});

const expectSchema = fields({
  ...boundsSchema.entries,
  end: v.optional(about("How every shot must end.", oneOf([...END_REASONS, "flying"]))),
  victim: v.optional(about("Who every shot must hurt most, or null for nobody.", v.nullable(text))),
});

export const scenarioSchema = fields({
  $schema: v.optional(text),
  format: formatVersion(SCENARIO_FORMAT),
  extends: v.optional(about("A built-in scenario, which supplies each field that this one leaves out.", text)),
  description: v.optional(text),
  duration: about("In seconds.", numberFrom(DT, MAX_DURATION)),
  fragLimit: v.optional(
    about(
      "Makes it a match, which the first team with this many frags wins. The dead respawn on the map.",
      integerFrom(1, MAX_FRAG_LIMIT),
    ),
  ),
  seed: v.optional(integerFrom(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER), 1),
  ruleset: v.optional(about("Default: classic.", oneOf(RULESET_NAMES))),
  rules: v.optional(about("Overrides for the ruleset's rules.", rulesSchema), {}),
  map: v.optional(about("A built-in map's name, or the path of a map file from this one.", text)),
  bounds: v.nullish(about("Default: the map's, or an endless field.", rectSchema)),
  walls: v.optional(listOf(rectSchema, MAX_WALLS), []),
  pits: pitsSchema,
  players: listOf(playerSchema, MAX_PLAYERS),
  shots: v.optional(listOf(shotSchema, MAX_SHOTS), []),
  goal: v.optional(about("What the shots under test are meant to hit.", oneOf(["player", "rocket"])), "player"),
  mark: v.optional(about("A player's name. Only a hit on them counts.", text)),
  trials: v.optional(about("How many seeds a test or a challenge flies.", integerFrom(1, MAX_TRIALS))),
  expect: v.optional(about("What `rocketthink test` requires.", expectSchema), {}),
  challenge: v.optional(about("Makes the scenario a challenge, with a brief and medals.", challengeSchema)),
});
