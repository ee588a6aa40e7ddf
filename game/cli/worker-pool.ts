import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Tinypool } from "tinypool";
import type { Job, Plan, TrialWorkers } from "../lab/comparison.ts";
import type { Duel, DuelResult, DuelWorkers } from "../lab/duel.ts";
import type { Trial } from "../lab/trials.ts";
import { PACKAGE_ROOT } from "../server/package.ts";
import { parseWholeNumber } from "./flags.ts";
import { Progress } from "./progress.ts";

const MAX_WORKERS = 256;
const WORKER_URL = pathToFileURL(join(PACKAGE_ROOT, "dist/node/lab-worker.js")).href;

export function parseWorkers(text: string | undefined): number {
  return text === undefined ? availableParallelism() : parseWholeNumber("--workers", text, 1, MAX_WORKERS);
}

/** Resolves with undefined at the next Ctrl-C, or else with the work's result. The work itself is not stopped. */
export async function unlessInterrupted<Result>(work: Promise<Result>): Promise<Result | undefined> {
  let onInterrupt = (): void => {};
  const interrupted = new Promise<undefined>((resolve) => {
    onInterrupt = (): void => resolve(undefined);
  });
  process.once("SIGINT", onInterrupt);
  try {
    return await Promise.race([interrupted, work]);
  } finally {
    process.off("SIGINT", onInterrupt);
  }
}

/** Flies the lab's trials and duels on threads. */
export class WorkerPool implements TrialWorkers, DuelWorkers {
  /** Called as each job or duel is finished. */
  onFinished: (() => void) | undefined;
  private pool: Tinypool | undefined;

  constructor(private readonly threads: number) {}

  private run<Result>(name: "trials" | "duel", task: object): Promise<Result> {
    const { threads } = this;
    this.pool ??= new Tinypool({
      filename: WORKER_URL,
      minThreads: threads,
      maxThreads: threads,
      concurrentTasksPerWorker: 2,
    });
    const { pool } = this;
    return new Promise((resolve, reject) => {
      const finish = (result: Result): void => {
        this.onFinished?.();
        resolve(result);
      };
      pool.run(task, { name }).then(
        (result: Result) => this.pool === pool && finish(result),
        (error: unknown) => this.pool === pool && reject(error),
      );
    });
  }

  runJob(plan: Plan, job: Job): Promise<Trial[]> {
    return this.run("trials", { plan, job });
  }

  playDuel(duel: Duel, withReplay = false): Promise<DuelResult> {
    return this.run("duel", { duel, withReplay });
  }

  /** Stops the threads. The promises of unfinished tasks never settle, and a later task starts new threads. */
  async abandonTasks(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.destroy();
  }
}

/** Does some work on a pool, under a progress bar. Returns undefined if the user interrupts it. */
export async function withPool<Result>(
  { threads, tasks, label }: { threads: number; tasks: number; label: string },
  work: (pool: WorkerPool) => Promise<Result>,
): Promise<Result | undefined> {
  const pool = new WorkerPool(Math.min(threads, tasks));
  const progress = new Progress(label);
  let finished = 0;
  pool.onFinished = (): void => progress.update(++finished / tasks);
  try {
    return await unlessInterrupted(work(pool));
  } finally {
    await pool.abandonTasks();
    progress.finish();
  }
}
