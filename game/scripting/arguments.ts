/** Checks the arguments of `rocketthink/lab`, which may come from plain JavaScript, and turns them into requests. */

import * as v from "valibot";
import {
  fields,
  integerFrom,
  isRecord,
  listOf,
  oneOf,
  paramValueSchema,
  parseFields,
  recordOf,
  shouldBe,
  text,
  withFileName,
} from "#runtime";
import { readMapFile } from "../disk/maps.ts";
import { MAX_MARGIN } from "../lab/fights/decision.ts";
import { MAX_ROUNDS } from "../lab/fights/league.ts";
import { type EntrantRequest, MAX_ENTRANTS, splitPreset } from "../lab/requests/entrants.ts";
import { MAX_MAPS } from "../lab/requests/fight.ts";
import type { ScenarioRequest } from "../lab/requests/run.ts";
import { parseScenario } from "../lab/scenarios/scenario.ts";
import { MAX_TRIALS } from "../lab/scenarios/scenario-schema.ts";
import { RULESET_NAMES } from "../sim/rules.ts";

const MAX_SCENARIOS = 1000;

const filesSchema = fields({ id: text, files: recordOf(text) });
const modSchema = v.lazy((input) => (isRecord(input) ? filesSchema : text));
const fullEntrant = fields({
  mod: modSchema,
  preset: v.optional(text),
  params: v.optional(recordOf(paramValueSchema)),
});
const entrantSchema = v.lazy((input) => (isRecord(input) ? fullEntrant : text));
const entrantsSchema = listOf(entrantSchema, MAX_ENTRANTS);
export const scenarioArgument = v.union([text, v.custom<object>(isRecord)], shouldBe("a name or a scenario"));

const requestOf = (given: v.InferOutput<typeof entrantSchema>): EntrantRequest =>
  typeof given === "string" ? splitPreset(given) : given;

const common = { ruleset: v.optional(oneOf(RULESET_NAMES)), seed: v.optional(integerFrom(0, Number.MAX_SAFE_INTEGER)) };
const someOf = <Item extends v.GenericSchema>(item: Item, max: number): v.GenericSchema<v.InferOutput<Item>[]> =>
  v.pipe(listOf(item, max), v.nonEmpty("is empty. Leave it out for the default."));

export const labOptions = fields({ mods: v.optional(text) });
export const runOptions = fields(common);
export const compareOptions = fields({
  ...common,
  scenarios: v.optional(someOf(scenarioArgument, MAX_SCENARIOS)),
  trials: v.optional(integerFrom(1, MAX_TRIALS)),
});
export const fightOptions = fields({
  ...common,
  maps: v.optional(someOf(text, MAX_MAPS)),
  rounds: v.optional(integerFrom(1, MAX_ROUNDS)),
  decide: v.optional(v.boolean(shouldBe("true or false"))),
  margin: v.optional(integerFrom(1, MAX_MARGIN)),
  pilot: v.optional(v.pipe(entrantSchema, v.transform(requestOf))),
});

export function scenarioOf(given: string | object, index = 0): ScenarioRequest {
  if (typeof given === "string") return given;
  const name = `scenario ${index + 1}`;
  return { name, scenario: withFileName(name, () => parseScenario(given, readMapFile)) };
}

export const entrantOf = (given: unknown): EntrantRequest => requestOf(parseFields(entrantSchema, given, ["entrant"]));

export const entrantsOf = (given: unknown): EntrantRequest[] =>
  parseFields(entrantsSchema, given, ["entrants"]).map(requestOf);
