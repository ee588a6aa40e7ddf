/** Turns a request for a comparison into a plan, and finds its mistakes before any worker starts. */

import { InputError, inFile } from "#runtime";
import type { RulesetName } from "../../sim/rules.ts";
import type { SourcedEntrant } from "../labels.ts";
import { hasOpenRole, standardScenarios } from "../scenarios/scenario.ts";
import { modsNamedBy } from "../scenarios/scenario-runner.ts";
import type { Comparison } from "../trials/comparison.ts";
import type { LabContext } from "./context.ts";
import { checkEntrantCount, type EntrantRequest, findEntrants, type Variations, varyEntrants } from "./entrants.ts";
import { planTrials, type ScenarioRequest, scenarioFor } from "./run.ts";

const DEFAULT_TRIALS = 40;
export const MAX_TOTAL_TRIALS = 2_000_000;

interface Conditions {
  /** Default: the standard ones. */
  readonly scenarios?: readonly ScenarioRequest[] | undefined;
  readonly ruleset?: RulesetName | undefined;
  readonly trials?: number | undefined;
  readonly seed?: number | undefined;
  readonly withReport?: boolean;
}

export interface CompareRequest extends Conditions, Variations {
  readonly entrants: readonly EntrantRequest[];
}

export function comparisonOf(lab: LabContext, entrants: readonly SourcedEntrant[], conditions: Conditions): Comparison {
  const { ruleset, trials = DEFAULT_TRIALS, seed, withReport = false } = conditions;
  const scenarios = (conditions.scenarios ?? standardScenarios()).map((one) => scenarioFor(lab.finder, one, ruleset));
  const total = trials * scenarios.length * entrants.length;
  if (total > MAX_TOTAL_TRIALS)
    throw new InputError(`That is ${total} trials in all, and the limit is ${MAX_TOTAL_TRIALS}.`);
  for (const named of conditions.scenarios ? scenarios : []) {
    if (!hasOpenRole(named.scenario))
      throw new InputError(
        "Every shot names a mod, so there is nothing to compare. Leave out a shot's \"mod\", or a pilot's.",
        inFile(named.name),
      );
    for (const entrant of entrants) planTrials(lab, entrant, named);
  }
  const isOpponent = (id: string): boolean => entrants.some(({ mod }) => mod.source.id !== id);
  const withOpponents = scenarios.map((named) => ({
    ...named,
    opponents: modsNamedBy(named.scenario).filter(isOpponent).map(lab.finder.mod),
  }));
  return { entrants, scenarios: withOpponents, ruleset, trials, seed, withReport };
}

export async function planComparison(lab: LabContext, request: CompareRequest): Promise<Comparison> {
  checkEntrantCount(request.entrants.length);
  const entrants = varyEntrants(lab.engine, await findEntrants(lab.finder, request.entrants), request);
  checkEntrantCount(entrants.length);
  return comparisonOf(lab, entrants, request);
}
