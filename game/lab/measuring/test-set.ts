/** What versions of a mod are measured on, seed by seed: some scenarios, or duels against an opponent. */

import { clamp, recordFrom } from "#runtime";
import type { Entrant } from "../../sim/setup.ts";
import { seedsOf } from "../challenges/medals.ts";
import { DUEL, type Duel, type DuelResult, type Fighter } from "../fights/duel.ts";
import { mapNameOf, roundOf, type Venue } from "../fights/league.ts";
import type { Figures } from "../results.ts";
import { FIGURE_NAMES, type FigureName } from "../scenarios/scenario-schema.ts";
import { mean, sum, upTo } from "../statistics.ts";
import type { ResultOf, Task } from "../tasks.ts";
import { FIGURE_OF_TRIAL } from "../trials/trial-figures.ts";
import { type TrialPlan, trialTasks } from "../trials/trial-plan.ts";
import { summarise, type Trial } from "../trials/trials.ts";
import { type TrialVerdict, verdictOf } from "../trials/verdict.ts";

/** Names one trial or duel, so that it can be watched. */
export interface Case {
  /** The name of the scenario, or of a duel's map. */
  readonly name: string;
  readonly seed: number;
  /** For a duel: the round, which decides the map, and the seat of the mod that is measured. */
  readonly duel?: { readonly round: number; readonly seat: 0 | 1 };
}

export interface Outcome extends Case, TrialVerdict {
  readonly values: Partial<Record<FigureName, number>>;
  readonly fault: string | null;
  readonly trial?: Trial;
}

export interface Job {
  readonly task: Task;
  /** Returns an outcome for each of the job's seeds, in order. */
  read(result: ResultOf<Task>): Outcome[];
}

/** The seeds numbered from `start`, counting from `first`, or else from where the fixed seeds do. */
export interface SeedRange {
  readonly first?: number | undefined;
  readonly start: number;
  readonly count: number;
}

export interface TestSet {
  /** How many seeds every version is flown on. These are the ones that the author sees. */
  readonly fixedSeeds: number;
  /** The most fresh seeds that a verdict may take. */
  readonly freshSeeds: number;
  readonly seedsPerJob: number;
  /** How many jobs fly one range of seeds: one for each scenario, or for each seat. */
  readonly casesPerSeed: number;
  /** Throws an InputError if the entrant cannot be flown. */
  enter(entrant: Entrant): (seeds: SeedRange) => Job[];
}

/** One version of the mod, ready to fly the test set. */
export interface Contender {
  jobsFor(seeds: SeedRange): Job[];
  /** Its outcomes on the fixed seeds, for each seed, as far as they have been flown. Kept from one plan to the next. */
  readonly fixed: Outcome[][];
}

/** The fresh seeds are limited to about this many seconds of play for each version, so that measuring soon ends. */
const FRESH_SECONDS = 4000;
const FRESH_SEEDS = { min: 100, max: 400 };
const FIXED_ROUNDS = 6;
/** A shot's trial takes about as long as sending it to a thread, so those go several at a time. */
const SEEDS_PER_SHORT_JOB = 4;
const LONG_TRIAL_SECONDS = 15;

const freshSeedsFor = (secondsPerSeed: number): number =>
  clamp(Math.round(FRESH_SECONDS / secondsPerSeed), FRESH_SEEDS.min, FRESH_SEEDS.max);

/** @param plansFor Gives each scenario with its opponents, for an entrant. */
export function scenarioSet(
  scenarios: readonly TrialPlan["scenario"][],
  plansFor: (entrant: Entrant) => TrialPlan[],
): TestSet {
  const jobOf = (plan: TrialPlan, { first, start, count }: SeedRange): Job => {
    const { name, scenario } = plan;
    const seeds = upTo(count).map((index) => (first ?? scenario.seed) + start + index);
    const outcomeOf = (trial: Trial): Outcome => {
      const values = recordFrom(FIGURE_NAMES, (figure) => FIGURE_OF_TRIAL[figure](trial, scenario.duration));
      return { name, seed: trial.seed, ...verdictOf(scenario, trial), values, fault: trial.fault, trial };
    };
    const [task] = trialTasks(plan, seeds, { seedsPerTask: count });
    return { task: task as Task, read: (trials) => (trials as Trial[]).map(outcomeOf) };
  };
  const [only, another] = scenarios;
  const durations = scenarios.map(({ duration }) => duration);
  return {
    fixedSeeds: seedsOf({ seed: 0, trials: another || !only?.challenge ? undefined : only.trials }).length,
    freshSeeds: freshSeedsFor(sum(durations)),
    seedsPerJob: Math.max(...durations) > LONG_TRIAL_SECONDS ? 1 : SEEDS_PER_SHORT_JOB,
    casesPerSeed: scenarios.length,
    enter(entrant) {
      const plans = plansFor(entrant);
      return (seeds) => plans.map((plan) => jobOf(plan, seeds));
    },
  };
}

function duelOutcome(found: Case, seat: 0 | 1, { sides }: DuelResult): Outcome {
  const { points, lead, frags, damage, fault } = sides[seat];
  const [grade, word] = points === 0.5 ? ["partial", "drew"] : points ? ["passed", "won"] : ["failed", "lost"];
  // A fault ends a duel at whatever score, and must not be a way to keep a defeat small.
  const fragLead = fault && points === 0 ? -DUEL.fragLimit : lead;
  return {
    ...found,
    grade: grade as Outcome["grade"],
    text: fault ?? `${word} ${frags}–${frags - lead}`,
    values: { winRate: points, fragLead, damageDealt: damage, damageTaken: sides[seat === 0 ? 1 : 0].damage },
    fault,
  };
}

/** @param pairFor Gives the entrant and its opponent as fighters. */
export function duelSet(venue: Venue, pairFor: (entrant: Entrant) => readonly [Fighter, Fighter]): TestSet {
  return {
    fixedSeeds: FIXED_ROUNDS,
    freshSeeds: freshSeedsFor(2 * DUEL.timeLimit),
    seedsPerJob: 1,
    casesPerSeed: 2,
    enter(entrant) {
      const pair = pairFor(entrant);
      return ({ first = 1, start: round }) =>
        ([0, 1] as const).map((seat): Job => {
          const duel = roundOf(...pair, venue, round, first)[seat] as Duel;
          const found = { name: mapNameOf(venue, duel), seed: duel.seed, duel: { round, seat } };
          return { task: { kind: "duel", duel }, read: (result) => [duelOutcome(found, seat, result as DuelResult)] };
        });
    },
  };
}

/** Undefined unless the outcomes are trials. */
export function figuresOf(outcomes: readonly Outcome[]): Figures | undefined {
  const trials = outcomes.flatMap(({ trial }) => trial ?? []);
  return trials.length > 0 ? summarise(trials) : undefined;
}

/** A figure over many outcomes, as `compare` and `fight` give it. */
export function figureOver(outcomes: readonly Outcome[], figure: FigureName): number | null {
  const figures = figuresOf(outcomes);
  if (figures) return figures[figure];
  return outcomes.length > 0 ? mean(outcomes.map(({ values }) => values[figure] ?? 0)) : null;
}

/** How a version is ranked among the others. */
export interface Score {
  readonly value: number | null;
  readonly hasFault: boolean;
}

/** The time to hit counts each miss as the whole trial, as the verdict does, or a version could gain by missing. */
export function scoreOver(outcomes: readonly Outcome[], figure: FigureName): Score {
  const value =
    figure === "timeToHit" ? mean(outcomes.map(({ values }) => values[figure] ?? 0)) : figureOver(outcomes, figure);
  return { value, hasFault: outcomes.some(({ fault }) => fault !== null) };
}
