/** `rocketthink/lab`: scenarios, comparisons and fights, run on the caller's own thread. */

import { describeProblem, InputError, loadEngine, parseFields } from "#runtime";
import { DiskStore } from "../disk/disk-store.ts";
import { diskFinder } from "../disk/finder.ts";
import { playFight } from "../lab/fights/decision.ts";
import { runJson } from "../lab/output/run-json.ts";
import { planComparison } from "../lab/requests/compare.ts";
import type { LabContext } from "../lab/requests/context.ts";
import { findEntrant } from "../lab/requests/entrants.ts";
import { planFight } from "../lab/requests/fight.ts";
import { loadOrThrow } from "../lab/requests/objective.ts";
import { flyRun, planRun } from "../lab/requests/run.ts";
import { comparisonResult, runComparison } from "../lab/trials/comparison.ts";
import { ownThread, Workers } from "../lab/workers.ts";
import type { Lab, LabOptions } from "./api.ts";
import {
  compareOptions,
  entrantOf,
  entrantsOf,
  fightOptions,
  labOptions,
  runOptions,
  scenarioArgument,
  scenarioOf,
} from "./arguments.ts";

export type {
  ComparisonResult,
  Decision,
  Difference,
  Figures,
  LeagueResult,
  RunResult,
  Values,
} from "../lab/results.ts";
export type * from "./api.ts";

/** A lab compiles each of your mods once. Open another to pick up edits. */
export function openLab(options: LabOptions = {}): Lab {
  const finder = diskFinder(new DiskStore(parseFields(labOptions, options, ["options"])));

  /** A script shows only an error's message, so the file and line are put into it. */
  async function inLab<Result>(work: (lab: LabContext, workers: Workers) => Promise<Result>): Promise<Result> {
    try {
      const engine = await loadEngine();
      return await work({ engine, finder }, new Workers(ownThread(engine)));
    } catch (error) {
      throw error instanceof InputError ? new Error(describeProblem(error)) : error;
    }
  }

  return {
    run: (entrant, given, options = {}) =>
      inLab(async (lab) => {
        const request = parseFields(runOptions, options, ["options"]);
        const scenario = scenarioOf(parseFields(scenarioArgument, given, ["scenario"]));
        const plan = await planRun(lab, { ...request, scenario, entrant: entrantOf(entrant) });
        return JSON.parse([...runJson(flyRun(lab, plan, { tracks: true }))].join(""));
      }),

    compare: (entrants, options = {}) =>
      inLab(async (lab, workers) => {
        const request = parseFields(compareOptions, options, ["options"]);
        const scenarios = request.scenarios?.map(scenarioOf);
        const plan = await planComparison(lab, { ...request, scenarios, entrants: entrantsOf(entrants) });
        return comparisonResult(plan, await runComparison(plan, workers));
      }),

    fight: (entrants, options = {}) =>
      inLab(async (lab, workers) => {
        const request = parseFields(fightOptions, options, ["options"]);
        if (request.margin !== undefined && !request.decide)
          throw new InputError('"options.margin" is for deciding, so it needs "decide: true".');
        return playFight(await planFight(lab, { ...request, entrants: entrantsOf(entrants) }), workers);
      }),

    params: (mod) =>
      inLab(async ({ engine }) => loadOrThrow(engine, await findEntrant(finder, entrantOf({ mod }))).params),
  };
}
