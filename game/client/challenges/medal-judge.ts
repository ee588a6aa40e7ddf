/** Awards a medal for each version that is measured in a challenge, and records it if it is the player's best. */

import { effect } from "@preact/signals";
import { beats, medalFor, type NamedChallenge } from "../../lab/challenges/medals.ts";
import type { Figures } from "../../lab/results.ts";
import type { Medal } from "../../lab/scenarios/scenario-schema.ts";
import type { Inventory } from "../../store/inventory.ts";
import { type Origins, whyNotOwn } from "../../store/origins.ts";
import type { Job, Measurer } from "../measuring/measurer.ts";
import { notice } from "../state/notice.ts";
import { makeReactive } from "../state/reactive.ts";
import { progressIn, updateProgress } from "./progress.ts";

export type Award = { readonly job: Job } & (
  | {
      readonly figures: Figures;
      readonly medal: Medal | null;
      /** Why the medal is not the player's to keep, if it is not. */
      readonly whyNotOwn: string | undefined;
    }
  | { readonly problem: string }
);

export class MedalJudge {
  award: Award | undefined;
  private origins: Origins | undefined;

  constructor(
    measurer: Measurer,
    private readonly inventory: Inventory,
    private readonly progressRead: Promise<void>,
  ) {
    makeReactive(this, "award");
    let judged: Job | undefined;
    effect(() => {
      const { job, measurement } = measurer;
      const figures = measurement?.fixed.isDone && measurement.fixed.figures;
      const challenge = job && "challenge" in job.objective && job.objective.challenge;
      if (!figures || !challenge || job === judged) return;
      judged = job;
      void this.judge(job, challenge, figures)
        .catch(({ message }: Error): Award => ({ job, problem: message }))
        .then((award) => job === judged && Object.assign(this, { award }));
    });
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

  private async judge(job: Job, challenge: NamedChallenge, figures: Figures): Promise<Award> {
    const goal = challenge.scenario.challenge;
    const medal = medalFor(goal, figures);
    const objection = whyNotOwn(job.mod, await this.currentOrigins());
    await this.progressRead;
    const achieved = { medal, value: figures[goal.best] };
    const before = progressIn(challenge);
    if (!objection && beats(goal, achieved, before)) {
      updateProgress(challenge, achieved);
      notice.show("good", medal === before.medal ? "A new personal best" : `You have won ${medal}`);
    }
    return { job, figures, medal, whyNotOwn: objection };
  }
}
