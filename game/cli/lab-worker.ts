/** One thread of the lab's pool. */

import { loadEngine } from "#runtime";
import { type Job, type Plan, runJob } from "../lab/comparison.ts";
import { type Duel, type DuelResult, playDuel } from "../lab/duel.ts";
import type { Trial } from "../lab/trials.ts";
import { encodeReplay } from "../replay/format.ts";
import { ReplayRecorder } from "../replay/recorder.ts";

export async function trials({ plan, job }: { plan: Plan; job: Job }): Promise<Trial[]> {
  return runJob(await loadEngine(), plan, job);
}

export async function duel(task: { duel: Duel; withReplay: boolean }): Promise<DuelResult> {
  let recorder: ReplayRecorder | undefined;
  const result = playDuel(await loadEngine(), task.duel, (match) => {
    if (task.withReplay) recorder = new ReplayRecorder(match);
    return () => recorder?.observe();
  });
  return recorder ? { ...result, replay: encodeReplay(recorder.replay()) } : result;
}
