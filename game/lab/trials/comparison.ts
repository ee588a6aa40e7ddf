/** Flies several entrants through the same seeded trials. */

import type { RulesetName } from "../../sim/rules.ts";
import type { Entrant } from "../../sim/setup.ts";
import { labelsOf, type SourcedEntrant } from "../labels.ts";
import type { ComparisonResult, Figures } from "../results.ts";
import { upTo } from "../statistics.ts";
import type { TrialsTask } from "../tasks.ts";
import type { Workers } from "../workers.ts";
import { pairedDifferences } from "./differences.ts";
import { ENVELOPE, ENVELOPE_TARGETS, envelopeScenario } from "./envelope.ts";
import { type TrialPlan, trialTasks } from "./trial-plan.ts";
import { summarise, type Trial } from "./trials.ts";

export interface Comparison {
  readonly entrants: readonly SourcedEntrant[];
  readonly scenarios: readonly Omit<TrialPlan, "entrant">[];
  /** The ruleset of the hit envelopes. The scenarios carry their own. */
  readonly ruleset: RulesetName | undefined;
  readonly trials: number;
  /** The seed of the first trial. It defaults to each scenario's own seed. */
  readonly seed: number | undefined;
  /** Whether to gather paths and envelopes for a report. */
  readonly withReport: boolean;
}

export const DRAWN_TRIALS = 6;

export interface Standing extends Entrant {
  readonly label: string;
  readonly overall: Figures;
  /** The entrant's results for each scenario, in the plan's order. */
  readonly scenarios: readonly {
    readonly name: string;
    readonly summary: Figures;
    readonly trials: readonly Trial[];
  }[];
  /** The seconds to the hit, or null for a miss, indexed by target, row and column. */
  readonly envelopes: readonly (readonly (readonly (number | null)[])[])[];
}

/** For each entrant, the tasks of each scenario, and of each envelope with one task to a row. */
function tasksOf(comparison: Comparison): { scenarios: TrialsTask[][]; envelopes: TrialsTask[][] }[] {
  const { entrants, scenarios, ruleset, trials, seed, withReport } = comparison;
  const envelopes = upTo(withReport ? ENVELOPE_TARGETS.length : 0).map((target) =>
    upTo(ENVELOPE.rows).map((row) =>
      upTo(ENVELOPE.columns).map((column) => envelopeScenario(target, column, row, ruleset)),
    ),
  );
  return entrants.map((entrant) => ({
    scenarios: scenarios.map((plan) => {
      const seeds = upTo(trials).map((trial) => (seed ?? plan.scenario.seed) + trial);
      return trialTasks({ ...plan, entrant }, seeds, { drawn: withReport ? DRAWN_TRIALS : 0 });
    }),
    envelopes: envelopes.map((rows) =>
      rows.map((row) => ({ kind: "trials", entrant, opponents: [], scenarios: row, seeds: [1] })),
    ),
  }));
}

const flatten = (tasks: ReturnType<typeof tasksOf>): TrialsTask[] =>
  tasks.flatMap(({ scenarios, envelopes }) => [...scenarios, ...envelopes].flat());

export const taskCount = (comparison: Comparison): number => flatten(tasksOf(comparison)).length;

export async function runComparison(comparison: Comparison, workers: Workers): Promise<Standing[]> {
  const tasks = tasksOf(comparison);
  const results = new Map<TrialsTask, Trial[]>();
  await workers.each(flatten(tasks), (trials, task) => results.set(task, trials));
  const trialsOf = (task: TrialsTask): Trial[] => results.get(task) ?? [];
  const labels = labelsOf(comparison.entrants);
  return comparison.entrants.map((entrant, index) => {
    const own = tasks[index] as (typeof tasks)[number];
    const scenarios = comparison.scenarios.map(({ name }, scenario) => {
      const trials = own.scenarios[scenario]?.flatMap(trialsOf) ?? [];
      return { name, trials, summary: summarise(trials) };
    });
    const envelopes = own.envelopes.map((rows) =>
      rows.map((row) => trialsOf(row).map(({ shots: [shot] }) => (shot?.isHit ? shot.time : null))),
    );
    const overall = summarise(scenarios.flatMap(({ trials }) => trials));
    return { ...entrant, label: labels[index] as string, scenarios, envelopes, overall };
  });
}

export function comparisonResult(comparison: Comparison, standings: readonly Standing[]): ComparisonResult {
  const differences = pairedDifferences(comparison, standings);
  const results = standings.map(({ label, mod, preset = null, params = {}, overall, scenarios }, index) => ({
    label,
    mod: mod.source.id,
    preset,
    params,
    overall,
    scenarios: scenarios.map(({ name, summary }) => ({ name, ...summary })),
    difference: differences[index] ?? null,
  }));
  return { format: 1, trials: comparison.trials, results };
}
