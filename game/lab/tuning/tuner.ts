/**
 * Tunes params against a noisy objective. Each generation flies seeds of its own, so that no value can suit one seed
 * and win by it. The report flies the seeds from offset 0, which the search never uses.
 */

import { type ParamSpecs, type ParamValues, Random } from "#runtime";
import type { Interval } from "../results.ts";
import { intervalOfMean, mean } from "../statistics.ts";
import type { Workers } from "../workers.ts";
import type { Objective, Score, Seeds } from "./objectives.ts";
import { ParamSearch } from "./param-search.ts";

const FIRST_SEARCH_OFFSET = 1_000_000;
/** The final flies the best of this many of the last generations, on this many times a generation's seeds. */
const FINAL_GENERATIONS = 4;
const FINAL_SEED_FACTOR = 6;

export interface TuningSize {
  readonly generations: number;
  readonly population: number;
  /** For each candidate in a generation. */
  readonly seeds: number;
}

export interface Tuning {
  /** The params to search. Any others keep their values from `start`. */
  readonly specs: ParamSpecs;
  readonly start: ParamValues;
  readonly objective: Objective;
  readonly size: TuningSize;
  readonly seed: number;
}

export function usualSize(paramCount: number, { unit, usualSeeds }: Objective): TuningSize {
  const generations = Math.min(80, 10 + 5 * paramCount);
  // A match takes as long as dozens of trials.
  const scale = unit === "matches" ? 0.5 : 1;
  return { generations: Math.ceil(generations * scale), population: 16, seeds: usualSeeds.search };
}

export interface TuningReport {
  readonly params: ParamValues;
  readonly before: Score;
  readonly after: Score;
  /** The change in the figure's mean, from seed-by-seed differences. It is clear if its interval is all for the better. */
  readonly change: {
    readonly figure: string;
    readonly mean: number;
    readonly interval: Interval;
    readonly isClear: boolean;
  };
}

/** Negative if `a` is the fitter. */
export const byFitness = (a: Score, b: Score): number =>
  a.fitness.map((value, index) => (b.fitness[index] ?? 0) - value).find(Boolean) ?? 0;

export class Tuner {
  /** The best values so far. */
  best: ParamValues;
  private readonly search: ParamSearch;
  /** The best of each generation. */
  private readonly winners: ParamValues[] = [];
  private nextOffset = FIRST_SEARCH_OFFSET;

  constructor(private readonly tuning: Tuning) {
    const { specs, start, seed } = tuning;
    this.best = start;
    this.search = new ParamSearch(specs, start, new Random(seed, "/tuning"));
  }

  /**
   * Runs the whole search. If the workers are aborted or fail, `best` still holds the best so far.
   * @param onProgress Told after each generation the share that is done, and the figure of that generation's best.
   */
  async run(workers: Workers, onProgress?: (fraction: number, figure: number) => void): Promise<void> {
    const { generations } = this.tuning.size;
    for (let generation = 1; generation <= generations; generation++) {
      const figure = await this.step(workers);
      // The final and the report each count as one more generation.
      onProgress?.(generation / (generations + 2), figure);
    }
    await this.finish(workers);
  }

  private freshSeeds(count: number): Seeds {
    this.nextOffset += count;
    return { offset: this.nextOffset - count, count };
  }

  /** Returns the starting values and the candidates, best first. Of equals, the earlier comes first. */
  private async rank(
    candidates: readonly ParamValues[],
    seeds: Seeds,
    workers: Workers,
  ): Promise<{ values: ParamValues; score: Score }[]> {
    const all = [this.tuning.start, ...candidates];
    const scores = await this.tuning.objective.score(all, seeds, workers);
    return all
      .map((values, index) => ({ values, score: scores[index] as Score }))
      .sort((a, b) => byFitness(a.score, b.score) || b.score.tieBreak - a.score.tieBreak);
  }

  /** Flies one generation, and returns the figure of its best. */
  private async step(workers: Workers): Promise<number> {
    const { search } = this;
    const { size } = this.tuning;
    const candidates = search.sample(size.population);
    const ranked = await this.rank(
      [search.centre, ...candidates.map(({ values }) => values)],
      this.freshSeeds(size.seeds),
      workers,
    );
    search.update(ranked.flatMap(({ values }) => candidates.filter((candidate) => candidate.values === values)));
    this.best = ranked[0]?.values ?? this.tuning.start;
    this.winners.push(this.best);
    return mean(ranked[0]?.score.bySeed ?? []);
  }

  /**
   * Chooses among the last winners on more seeds, since each may have won by luck. Then puts back each starting value
   * that does as well, or a param that makes no difference would be left wherever it had drifted.
   */
  private async finish(workers: Workers): Promise<void> {
    const seeds = this.freshSeeds(FINAL_SEED_FACTOR * this.tuning.size.seeds);
    let [winner] = await this.rank([this.search.centre, ...this.winners.slice(-FINAL_GENERATIONS)], seeds, workers);
    for (const [name, value] of Object.entries(this.tuning.start)) {
      if (!winner || winner.values[name] === value) continue;
      const values = { ...winner.values, [name]: value };
      const [, score] = await this.tuning.objective.score([this.tuning.start, values], seeds, workers);
      if (score && byFitness(score, winner.score) <= 0) winner = { values, score };
    }
    this.best = winner?.values ?? this.tuning.start;
  }

  async report(workers: Workers): Promise<TuningReport> {
    const { best: params } = this;
    const { figure, isMoreBetter, usualSeeds } = this.tuning.objective;
    const scores = await this.tuning.objective.score(
      [this.tuning.start, params],
      { offset: 0, count: usualSeeds.report },
      workers,
    );
    const [before, after] = scores as [Score, Score];
    const changes = after.bySeed.map((value, seed) => value - (before.bySeed[seed] ?? 0));
    const interval = intervalOfMean(changes);
    const isClear = isMoreBetter ? interval[0] > 0 : interval[1] < 0;
    return { params, before, after, change: { figure, mean: mean(changes), interval, isClear } };
  }
}
