/** Scores the mod on the range against the open challenge, in the background, whenever its code or params change. */

import { medalFor, type NamedChallenge, seedsOf } from "../../lab/challenges/medals.ts";
import type { Figures } from "../../lab/results.ts";
import type { Medal } from "../../lab/scenarios/scenario-schema.ts";
import { type TrialPlan, trialTasks } from "../../lab/trials/trial-plan.ts";
import { summarise, type Trial } from "../../lab/trials/trials.ts";
import { type Threads, Workers } from "../../lab/workers.ts";
import type { Inventory } from "../../store/inventory.ts";
import { type Origins, whyNotOwn } from "../../store/origins.ts";
import { makeReactive } from "../state/reactive.ts";
import { session } from "../state/session.ts";
import type { LabWorker } from "../worker/lab-worker.ts";
import { connect } from "../worker/rpc.ts";

/** A newer save waits for at most one task of the old one's trials. */
const SEEDS_PER_TASK = 4;

export interface Score {
  readonly mod: string;
  readonly seeds: readonly number[];
  /** The trials that have been flown so far, in the order of the seeds. */
  readonly trials: readonly Trial[];
  /** Set once every seed has been flown. */
  readonly verdict?: { readonly figures: Figures; readonly medal: Medal | null };
  /** Why the medal is not the player's to keep, if it is not. Set before `verdict` is. */
  readonly whyNotOwn?: string | undefined;
  /** Why the trials cannot be flown, if they cannot. */
  readonly problem?: string;
}

export class Scorer {
  score: Score | undefined;
  private readonly threads: Threads = { capacity: 1, run: connect<LabWorker>(session.startWorker("lab")).run };
  private scoring = new AbortController();
  private key = "";
  private origins: Origins | undefined;

  constructor(
    private readonly inventory: Inventory,
    private readonly onVerdict: (challenge: NamedChallenge, score: Score) => void,
  ) {
    makeReactive(this, "score");
  }

  /** No mod arrives while the server is away, so the last answer serves for params that are tuned meanwhile. */
  private async currentOrigins(): Promise<Origins> {
    try {
      this.origins = await this.inventory.origins();
    } catch (error) {
      if (!this.origins) throw error;
    }
    return this.origins;
  }

  clear(): void {
    this.scoring.abort();
    this.key = "";
    this.score = undefined;
  }

  /** Does nothing if this very plan has been scored, or is being scored. */
  async update(challenge: NamedChallenge, plan: TrialPlan): Promise<void> {
    const { scenario, entrant, opponents } = plan;
    const mod = entrant.mod.source.id;
    const key = JSON.stringify([scenario, mod, entrant.params, [entrant.mod, ...opponents].map(({ hash }) => hash)]);
    if (key === this.key) return;
    this.scoring.abort();
    this.scoring = new AbortController();
    const { signal } = this.scoring;
    let score: Score = { mod, seeds: seedsOf(scenario), trials: [] };
    const show = (change: Partial<Score>): void => {
      score = { ...score, ...change };
      if (!signal.aborted) this.score = score;
    };
    this.key = key;
    this.score = score;
    try {
      show({ whyNotOwn: whyNotOwn(entrant.mod, await this.currentOrigins()) });
      const tasks = trialTasks(plan, score.seeds, { seedsPerTask: SEEDS_PER_TASK });
      await new Workers(this.threads, { signal }).each(tasks, (flown) => show({ trials: [...score.trials, ...flown] }));
      const figures = summarise(score.trials);
      show({ verdict: { figures, medal: medalFor(challenge.scenario.challenge, figures) } });
      this.onVerdict(challenge, score);
    } catch (error) {
      show({ problem: (error as Error).message });
    }
  }
}
