/** One thread of `compare`'s pool. */

import { loadEngine } from "#runtime";
import { type Job, type Plan, runJob } from "../lab/comparison.ts";
import type { Trial } from "../lab/trials.ts";

export default async function work({ plan, job }: { plan: Plan; job: Job }): Promise<Trial[]> {
  return runJob(await loadEngine(), plan, job);
}
