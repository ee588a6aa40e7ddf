/** Turns a request to tune a mod into a search, and finds its mistakes before any worker starts. */

import { InputError, type ModReport, type ParamSpecs, type ParamValues, resolveParams, suggest } from "#runtime";
import type { RulesetName } from "../../sim/rules.ts";
import type { Entrant } from "../../sim/setup.ts";
import { MAX_DUELS } from "../fights/league.ts";
import { entrantValues } from "../scenarios/scenario-runner.ts";
import { figureObjective, type Objective, winObjective } from "../tuning/objectives.ts";
import { type Tuning, usualSize } from "../tuning/tuner.ts";
import { comparisonOf, MAX_TOTAL_TRIALS } from "./compare.ts";
import type { LabContext } from "./context.ts";
import { type EntrantRequest, findEntrant } from "./entrants.ts";
import { figureFor, findOpposition, loadOrThrow, type ObjectiveRequest } from "./objective.ts";

const MAX_PARAMS = 64;

export interface TuneRequest {
  /** The search starts from its preset, and holds its params at their values. */
  readonly entrant: EntrantRequest;
  /** A fight is tuned for wins, whatever the figure. */
  readonly objective: ObjectiveRequest;
  /** The params to search. Default: all that are not held. */
  readonly only?: readonly string[] | undefined;
  readonly ruleset?: RulesetName | undefined;
  readonly generations?: number | undefined;
  /** For each candidate in a generation. */
  readonly seeds?: number | undefined;
  readonly seed?: number | undefined;
}

export interface TuningPlan extends Tuning {
  readonly id: string;
  /** The mod's hash and defaults when the search began. */
  readonly hash: string;
  readonly defaults: ParamValues;
}

function specsToSearch(
  { id, params: specs }: ModReport,
  only: TuneRequest["only"],
  held: ParamValues = {},
): ParamSpecs {
  const all = Object.keys(specs);
  if (all.length === 0) throw new InputError(`${id} declares no params, so there is nothing to tune.`);
  for (const name of only ?? []) {
    if (!all.includes(name)) throw new InputError(`${id} has no param "${name}" to search. ${suggest(name, all)}`);
    if (Object.hasOwn(held, name)) throw new InputError(`${name} is both searched and held at a value. Choose one.`);
  }
  const chosen = Object.entries(specs).filter(([name]) => only?.includes(name) ?? !Object.hasOwn(held, name));
  if (chosen.length === 0) throw new InputError("Every param is held at a value, so there is nothing to tune.");
  if (chosen.length > MAX_PARAMS)
    throw new InputError(`That is ${chosen.length} params, and the limit is ${MAX_PARAMS}. Search only some of them.`);
  return Object.fromEntries(chosen);
}

async function objectiveOf(lab: LabContext, entrant: Entrant, request: TuneRequest): Promise<Objective> {
  const { objective, ruleset, seed } = request;
  if (!("against" in objective)) {
    const plan = comparisonOf(lab, [entrant], { scenarios: objective.scenarios, ruleset, seed });
    return figureObjective(figureFor(plan.scenarios, objective.figure), plan);
  }
  const { venue, pairFor } = await findOpposition(lab, objective, ruleset);
  return winObjective(pairFor(entrant), venue, seed ?? 1);
}

export async function planTuning(lab: LabContext, request: TuneRequest): Promise<TuningPlan> {
  const entrant = await findEntrant(lab.finder, request.entrant);
  const report = loadOrThrow(lab.engine, entrant);
  const start = resolveParams(report.params, entrantValues(report, entrant));
  const specs = specsToSearch(report, request.only, entrant.params);
  const objective = await objectiveOf(lab, entrant, request);
  const usual = usualSize(Object.keys(specs).length, objective);
  const { generations = usual.generations, seeds = usual.seeds, seed = 1 } = request;
  const { unit } = objective;
  const limit = unit === "matches" ? MAX_DUELS : MAX_TOTAL_TRIALS;
  const total = generations * usual.population * seeds * objective.flightsPerSeed;
  if (total > limit) throw new InputError(`That is ${total} ${unit} in all, and the limit is ${limit}.`);
  const size = { ...usual, generations, seeds };
  const defaults = resolveParams(report.params);
  return { id: report.id, hash: entrant.mod.hash, defaults, specs, start, objective, size, seed };
}
