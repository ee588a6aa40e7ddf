import type { CompiledMod, Engine } from "#runtime";
import { runTrial, type Trial } from "../../lab/trials.ts";
import type { TrialPlan } from "../../session/session.ts";

/** Scoring has a worker of its own, so that neither the range nor the page waits for it. */
export class ScoreWorker {
  constructor(private readonly engine: Engine) {}

  fly({ scenario, entrant, opponents }: TrialPlan, seeds: readonly number[]): Trial[] {
    const findMod = (id: string): CompiledMod => opponents.find(({ source }) => source.id === id) as CompiledMod;
    return seeds.map((seed) => runTrial(this.engine, scenario, findMod, entrant, seed));
  }
}
