/** Turns a request for a comparison into a plan, and finds its mistakes before any worker starts. */

import { type Engine, InputError, inFile } from "#runtime";
import type { Plan } from "../lab/comparison.ts";
import { type NamedScenario, standardScenarios, withRuleset } from "../lab/scenario.ts";
import { modsNamedBy, ScenarioRunner, setupOf } from "../lab/scenario-runner.ts";
import { Match } from "../sim/match.ts";
import type { RulesetName } from "../sim/rules.ts";
import type { Entrant } from "../sim/setup.ts";
import type { DiskStore } from "./disk-store.ts";
import { withFileName } from "./scenarios.ts";

export const MAX_ENTRANTS = 100;
const DEFAULT_TRIALS = 40;
const MAX_TOTAL_TRIALS = 2_000_000;

export interface ComparisonRequest {
  readonly entrants: readonly Entrant[];
  /** Default: the standard ones. */
  readonly scenarios?: readonly NamedScenario[] | undefined;
  readonly ruleset?: RulesetName | undefined;
  readonly trials?: number | undefined;
  readonly seed?: number | undefined;
}

export function planComparison(engine: Engine, store: DiskStore, request: ComparisonRequest): Plan {
  const { entrants, ruleset, trials = DEFAULT_TRIALS, seed } = request;
  const named = request.scenarios ?? standardScenarios();
  const scenarios = named.map(({ name, scenario }) => ({ name, scenario: withRuleset(scenario, ruleset) }));
  const total = trials * scenarios.length * entrants.length;
  if (total > MAX_TOTAL_TRIALS)
    throw new InputError(`That is ${total} trials in all, and the limit is ${MAX_TOTAL_TRIALS}.`);
  for (const { name, scenario } of request.scenarios ? scenarios : []) {
    if (scenario.shots.every(({ mod }) => mod !== undefined))
      throw new InputError(
        'Every shot names a mod, so there is nothing to compare. Leave out a shot\'s "mod".',
        inFile(name),
      );
    for (const entrant of entrants) {
      const match = new Match(engine, setupOf(scenario));
      try {
        withFileName(name, () => new ScenarioRunner(match, scenario, entrant, store.find));
      } finally {
        match.close();
      }
    }
  }
  const ids = scenarios.flatMap(({ scenario }) => modsNamedBy(scenario));
  const mods = new Map(ids.map((id) => [id, store.find(id)]));
  return { entrants, scenarios, ruleset, mods, trials, seed, withReport: false };
}
