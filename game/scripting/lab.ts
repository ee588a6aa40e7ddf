/** `rocketthink/lab`: scenarios, comparisons and fights, run on the caller's own thread. */

import { describeProblem, type Engine, InputError, loadEngine, parseFields, tryLoad } from "#runtime";
import { comparisonResult, runComparison, runJob } from "../lab/comparison.ts";
import { playDuel } from "../lab/duel.ts";
import { planLeague, playLeague } from "../lab/league.ts";
import { runJson } from "../lab/output/run-json.ts";
import { runScenario } from "../lab/run.ts";
import { withRuleset } from "../lab/scenario.ts";
import { entrantValues } from "../lab/scenario-runner.ts";
import { planComparison } from "../server/comparison-plan.ts";
import { DiskStore } from "../server/disk-store.ts";
import { fightersOf } from "../server/fighters.ts";
import { findVenue } from "../server/maps.ts";
import { withFileName } from "../server/scenarios.ts";
import type { Lab, LabOptions } from "./api.ts";
import {
  compareOptions,
  fightOptions,
  findEntrant,
  findEntrants,
  labOptions,
  runOptions,
  scenarioArgument,
  scenarioOf,
} from "./arguments.ts";

export type { ComparisonResult, Figures, LeagueResult, RunResult, Values } from "../lab/results.ts";
export type * from "./api.ts";

/** A script shows only an error's message, so the file and line are put into it. */
async function withPlainErrors<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
  try {
    return await work(await loadEngine());
  } catch (error) {
    throw error instanceof InputError ? new Error(describeProblem(error)) : error;
  }
}

/** A lab compiles each of your mods once. Open another to pick up edits. */
export function openLab(options: LabOptions = {}): Lab {
  const store = new DiskStore(parseFields(labOptions, options, ["options"]));
  return {
    run: (given, givenScenario, options = {}) =>
      withPlainErrors(async (engine) => {
        const { ruleset, seed } = parseFields(runOptions, options, ["options"]);
        const { name, scenario } = scenarioOf(store, parseFields(scenarioArgument, givenScenario, ["scenario"]));
        const entrant = await findEntrant(engine, store, given);
        const run = withFileName(name, () =>
          runScenario(engine, withRuleset(scenario, ruleset), store.find, { entrant, seed, tracks: true }),
        );
        return JSON.parse([...runJson(run)].join(""));
      }),

    compare: (given, options = {}) =>
      withPlainErrors(async (engine) => {
        const { scenarios, ...request } = parseFields(compareOptions, options, ["options"]);
        const entrants = await findEntrants(engine, store, given);
        for (const entrant of entrants) entrantValues(tryLoad(engine, entrant.mod), entrant);
        const named = scenarios?.map((scenario, index) => scenarioOf(store, scenario, index));
        const plan = planComparison(engine, store, { ...request, entrants, scenarios: named });
        const standings = await runComparison(plan, { runJob: async (_, job) => runJob(engine, plan, job) });
        return comparisonResult(plan, standings);
      }),

    fight: (given, options = {}) =>
      withPlainErrors(async (engine) => {
        const { maps, ruleset, rounds, seed } = parseFields(fightOptions, options, ["options"]);
        const fighters = fightersOf(engine, await findEntrants(engine, store, given));
        const league = planLeague(fighters, findVenue(store, maps, ruleset), rounds, seed);
        return playLeague(league, { playDuel: async (duel) => playDuel(engine, duel) });
      }),

    params: (mod) =>
      withPlainErrors(async (engine) => {
        const { id, params, faults } = tryLoad(engine, (await findEntrant(engine, store, { mod })).mod);
        if (faults[0]) throw new InputError(`${id} does not load: ${describeProblem(faults[0])}`);
        return params;
      }),
  };
}
