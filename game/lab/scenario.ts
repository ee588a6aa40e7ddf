/** The scenario format: who stands where, and who fires what. */
import * as v from "valibot";
import { MAX_OPS } from "../../runtime/limits.ts";
import { parseJsonFile } from "../../runtime/loader/json-file.ts";
import { suggest } from "../../runtime/loader/near-miss.ts";
import { paramValueSchema } from "../../runtime/loader/params.ts";
import {
  FieldError,
  fields,
  formatVersion,
  integerFrom,
  listOf,
  numberFrom,
  oneOf,
  parseFields,
  recordOf,
  text,
} from "../../runtime/loader/schema.ts";
import { coordinateSchema, MAPS, MAX_WALLS, pairOf, rectSchema } from "../sim/map.ts";
import { DEFAULT_RULES, DT, toTicks } from "../sim/rules.ts";

export const SCENARIO_FORMAT = 1;
export const MAX_DURATION = 3600;
const MAX_PLAYERS = 256;
const MAX_SHOTS = 100_000;
const MAX_SPEED = 100_000;

const rulesSchema = fields({
  maxAccel: v.optional(numberFrom(0, 1e18), DEFAULT_RULES.maxAccel),
  minSpeed: v.optional(numberFrom(0, 1e12), DEFAULT_RULES.minSpeed),
  maxSpeed: v.optional(numberFrom(0, 1e12), DEFAULT_RULES.maxSpeed),
  maxLifetime: v.optional(numberFrom(DT, 1e12), DEFAULT_RULES.maxLifetime),
  maxSalvo: v.optional(integerFrom(1, 1000), DEFAULT_RULES.maxSalvo),
  maxFuse: v.optional(numberFrom(0, 1e12), DEFAULT_RULES.maxFuse),
  maxRockets: v.optional(integerFrom(0, 1e12), DEFAULT_RULES.maxRockets),
  opsPerTick: v.optional(integerFrom(0, 1e15), DEFAULT_RULES.opsPerTick),
  opsPerCall: v.optional(
    v.pipe(integerFrom(0, 1e15), v.description(`The meter counts to ${MAX_OPS}, so more is taken as that.`)),
    DEFAULT_RULES.opsPerCall,
  ),
});

const playerSchema = fields({
  name: text,
  team: v.optional(text),
  position: pairOf(coordinateSchema),
  velocity: v.optional(pairOf(numberFrom(-MAX_SPEED, MAX_SPEED)), [0, 0]),
  health: v.optional(numberFrom(1, 1e12)),
});

const shotSchema = fields({
  by: text,
  at: v.optional(numberFrom(0, MAX_DURATION), 0),
  headingDeg: v.optional(numberFrom(-3600, 3600), 0),
  mod: v.optional(text),
  preset: v.optional(text),
  params: v.optional(recordOf(paramValueSchema), {}),
});

export const scenarioSchema = fields({
  $schema: v.optional(text),
  format: formatVersion(SCENARIO_FORMAT),
  description: v.optional(text),
  duration: numberFrom(DT, MAX_DURATION),
  seed: v.optional(integerFrom(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER), 1),
  rules: v.optional(rulesSchema, {}),
  map: v.optional(oneOf(Object.keys(MAPS) as (keyof typeof MAPS)[])),
  bounds: v.nullish(rectSchema),
  walls: v.optional(listOf(rectSchema, MAX_WALLS), []),
  players: listOf(playerSchema, MAX_PLAYERS),
  shots: v.optional(listOf(shotSchema, MAX_SHOTS), []),
});

export type Scenario = v.InferOutput<typeof scenarioSchema>;

export function parseScenario(json: unknown): Scenario {
  const scenario = parseFields(scenarioSchema, json);
  const { rules, players, shots, duration } = scenario;
  if (rules.minSpeed > rules.maxSpeed)
    throw new FieldError(["rules", "minSpeed"], `is ${rules.minSpeed}, which is more than maxSpeed.`);
  const names = new Set<string>();
  for (const [index, { name }] of players.entries()) {
    if (names.has(name))
      throw new FieldError(["players", index, "name"], `is "${name}", which an earlier player has too.`);
    names.add(name);
  }
  for (const [index, { by, at }] of shots.entries()) {
    if (!names.has(by))
      throw new FieldError(["shots", index, "by"], `is "${by}", but no player has that name. ${suggest(by, names)}`);
    if (toTicks(at) >= toTicks(duration))
      throw new FieldError(["shots", index, "at"], `is ${at}, but the scenario ends at ${duration}.`);
  }
  return scenario;
}

export function parseScenarioFile(file: string, content: string): Scenario {
  return parseJsonFile(file, content, parseScenario);
}
