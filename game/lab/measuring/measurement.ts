/**
 * Answers whether a change to a mod helped. Both versions fly the fixed seeds, which give the figures that the author
 * sees and could tune to. The verdict comes only from a sequential test on fresh seeds.
 */

import { isMoreBetter } from "../challenges/medals.ts";
import type { Figures, Interval } from "../results.ts";
import type { FigureName } from "../scenarios/scenario-schema.ts";
import { type Estimate, PairedTest } from "../sequential-test.ts";
import { intervalOfMean, mean, upTo } from "../statistics.ts";
import type { Workers } from "../workers.ts";
import { type ChosenFigure, type Contest, chooseFigure } from "./figure-choice.ts";
import {
  type Case,
  type Contender,
  figureOver,
  figuresOf,
  type Job,
  type Outcome,
  type SeedRange,
  type TestSet,
} from "./test-set.ts";

const MAX_REGRESSIONS = 5;

export interface MeasuringPlan extends Contest {
  readonly firstFreshSeed: number;
}

/** A trial or duel that went worse than it did for the baseline. */
export interface Regression extends Case {
  readonly before: number;
  readonly after: number;
}

export type Mark = Pick<Outcome, "name" | "seed" | "duel" | "grade" | "text">;

export interface Measurement extends ChosenFigure {
  readonly fixed: {
    readonly seeds: number;
    readonly isDone: boolean;
    readonly marks: readonly Mark[];
    readonly value: number | null;
    /** Present for scenarios. */
    readonly figures: Figures | undefined;
    /** The baseline's value, once that has flown every fixed seed. */
    readonly before: number | null | undefined;
  };
  readonly fault: string | undefined;
  /** The difference is the version's figure less the baseline's, whichever way is better. */
  readonly fresh: Estimate | undefined;
  readonly isDone: boolean;
  /** Whether a clear gain on the fixed seeds did not hold on fresh ones. */
  readonly isUnconfirmed: boolean;
  /** The worst first. */
  readonly regressions: readonly Regression[];
}

function rangesOf({ seedsPerJob }: TestSet, from: number, to: number, first?: number): SeedRange[] {
  return upTo(Math.ceil((to - from) / seedsPerJob)).map((job) => {
    const start = from + job * seedsPerJob;
    return { first, start, count: Math.min(seedsPerJob, to - start) };
  });
}

/** Flies the contenders through the ranges. Hands over each seed once all have flown it, as each contender's outcomes. */
async function flySeeds(
  contenders: readonly Contender[],
  ranges: readonly SeedRange[],
  workers: Workers,
  onSeed: (outcomes: Outcome[][]) => void,
  isEnough = (): boolean => false,
): Promise<void> {
  const groups = ranges.map((range) => contenders.map(({ jobsFor }) => jobsFor(range)));
  const jobs = groups.flat(2);
  const results = new Map<Job, Outcome[]>();
  let group = 0;
  await workers.each(
    jobs.map(({ task }) => task),
    (result) => {
      const job = jobs[results.size] as Job;
      results.set(job, job.read(result));
      const flown = groups[group] as Job[][];
      if (job !== flown.at(-1)?.at(-1)) return;
      for (let seed = 0; seed < (ranges[group]?.count ?? 0) && !isEnough(); seed++)
        onSeed(flown.map((own) => own.map((each) => results.get(each)?.[seed] as Outcome)));
      group++;
    },
    isEnough,
  );
}

/** Flies whichever of the fixed seeds the contender has not flown yet. */
export function flyFixedSeeds(
  set: TestSet,
  contender: Contender,
  workers: Workers,
  onSeed?: () => void,
): Promise<void> {
  const { fixed } = contender;
  let next = fixed.length;
  return flySeeds([contender], rangesOf(set, next, set.fixedSeeds), workers, ([outcomes = []]) => {
    fixed[next++] = outcomes;
    onSeed?.();
  });
}

type Pair = readonly [after: readonly Outcome[], before: readonly Outcome[]];

const signOf = (figure: FigureName): number => (isMoreBetter(figure) ? 1 : -1);

/** How much better one seed went. */
function gainOf([after, before]: Pair, figure: FigureName): number {
  const meanOf = (outcomes: readonly Outcome[]): number => mean(outcomes.map(({ values }) => values[figure] ?? 0));
  return signOf(figure) * (meanOf(after) - meanOf(before));
}

function regressionsIn(pairs: readonly Pair[], figure: FigureName): Regression[] {
  const lossOf = ({ before, after }: Regression): number => signOf(figure) * (before - after);
  return pairs
    .flatMap(([after, before]) =>
      after.map(({ name, seed, duel, values }, index) => ({
        ...{ name, seed, ...(duel && { duel }) },
        after: values[figure] ?? 0,
        before: before[index]?.values[figure] ?? 0,
      })),
    )
    .filter((regression) => lossOf(regression) > 0)
    .sort((a, b) => lossOf(b) - lossOf(a))
    .slice(0, MAX_REGRESSIONS);
}

function inOwnSign(estimate: Estimate, figure: FigureName): Estimate {
  if (isMoreBetter(figure)) return estimate;
  const interval: Interval | null = estimate.interval && [-estimate.interval[1], -estimate.interval[0]];
  return { ...estimate, difference: -estimate.difference, interval };
}

/** @param onProgress Told, after each seed, how to get the measurement so far. */
export async function measure(
  plan: MeasuringPlan,
  workers: Workers,
  onProgress: (soFar: () => Measurement) => void = () => {},
): Promise<Measurement> {
  const { set, entrant, baseline } = plan;
  const test = new PairedTest(set.freshSeeds);
  const freshPairs: Pair[] = [];
  const report = (isDone = false): Measurement => {
    const { figure, isCostSetAside } = chooseFigure(plan);
    const outcomes = entrant.fixed.flat();
    const isFlown = entrant.fixed.length === set.fixedSeeds;
    const hasBaseline = baseline !== undefined && isFlown && baseline.fixed.length === set.fixedSeeds;
    const fixedPairs = hasBaseline ? entrant.fixed.map((after, seed): Pair => [after, baseline.fixed[seed] ?? []]) : [];
    const fresh = freshPairs.length > 0 ? inOwnSign(test.estimate, figure) : undefined;
    const hasFixedGain = hasBaseline && intervalOfMean(fixedPairs.map((pair) => gainOf(pair, figure)))[0] > 0;
    return {
      figure,
      isCostSetAside,
      fixed: {
        seeds: set.fixedSeeds,
        isDone: isFlown,
        marks: outcomes.map(({ name, seed, duel, grade, text }) => ({
          name,
          seed,
          ...(duel && { duel }),
          grade,
          text,
        })),
        value: figureOver(outcomes, figure),
        figures: figuresOf(outcomes),
        before: hasBaseline ? figureOver(baseline.fixed.flat(), figure) : undefined,
      },
      fault: [...outcomes, ...freshPairs.flatMap(([after]) => after)].find(({ fault }) => fault)?.fault ?? undefined,
      fresh,
      isDone,
      isUnconfirmed: isDone && hasFixedGain && fresh?.verdict !== "better",
      regressions: regressionsIn([...fixedPairs, ...freshPairs], figure),
    };
  };
  const tell = (): void => onProgress(report);

  await flyFixedSeeds(set, entrant, workers, tell);
  if (!baseline) return report(true);
  tell();
  await flyFixedSeeds(set, baseline, workers);
  tell();
  // The figure is chosen before any fresh seed is flown, so the choice cannot favour a verdict.
  const { figure } = chooseFigure(plan);
  const onSeed = ([after = [], before = []]: Outcome[][]): void => {
    freshPairs.push([after, before]);
    test.add(gainOf([after, before], figure));
    tell();
  };
  const ranges = rangesOf(set, 0, set.freshSeeds, plan.firstFreshSeed);
  await flySeeds([entrant, baseline], ranges, workers, onSeed, () => test.estimate.verdict !== "undecided");
  return report(true);
}
