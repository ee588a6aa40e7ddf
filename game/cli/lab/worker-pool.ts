import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Tinypool } from "tinypool";
import { PACKAGE_ROOT } from "../../disk/package.ts";
import type { ResultOf, Task } from "../../lab/tasks.ts";
import { type Threads, Workers, type WorkOptions } from "../../lab/workers.ts";
import { CommandFailure } from "../exit.ts";
import { parseWholeNumber } from "../flags.ts";
import { Progress } from "../output/progress.ts";

const MAX_WORKERS = 256;
/** A thread has its next task to hand as it finishes one. */
const TASKS_PER_THREAD = 2;
const WORKER_URL = pathToFileURL(join(PACKAGE_ROOT, "dist/node/lab-worker.js")).href;

export function parseWorkers(text: string | undefined): number {
  return text === undefined ? availableParallelism() : parseWholeNumber("--workers", text, 1, MAX_WORKERS);
}

function workerFailure(cause: unknown): CommandFailure {
  const reason = (cause instanceof Error ? cause.message : String(cause)).replace(/\.$/, "");
  const advice = /memory|EAGAIN/i.test(reason) ? " Fewer --workers need less memory." : "";
  return new CommandFailure(`A worker thread failed, so the work was not finished: ${reason}.${advice}`);
}

/** Node's threads, for the lab. If one thread fails, so does every unfinished task. */
export class WorkerPool implements Threads {
  readonly capacity: number;
  private pool: Tinypool | undefined;
  /** The function that rejects each unfinished task. */
  private readonly unfinished = new Set<(failure: CommandFailure) => void>();

  constructor(private readonly threads: number) {
    this.capacity = TASKS_PER_THREAD * threads;
  }

  private start(): Tinypool {
    const { threads } = this;
    const pool = new Tinypool({
      filename: WORKER_URL,
      minThreads: threads,
      maxThreads: threads,
      concurrentTasksPerWorker: TASKS_PER_THREAD,
    });
    pool.on("error", (error: unknown) => this.fail(pool, error));
    // Tinypool does not notice a thread that exits with no error, and would leave its tasks unsettled.
    for (const thread of pool.threads) {
      thread.once("error", (error) => this.fail(pool, error));
      thread.once("exit", (code) => this.fail(pool, `it exited with status ${code}`));
    }
    return pool;
  }

  private fail(pool: Tinypool | undefined, cause: unknown): void {
    if (this.pool !== pool) return;
    const failure = workerFailure(cause);
    for (const reject of this.unfinished) reject(failure);
    this.abandonTasks();
  }

  run(task: Task): Promise<ResultOf<Task>> {
    try {
      this.pool ??= this.start();
    } catch (error) {
      throw workerFailure(error);
    }
    const { pool } = this;
    return new Promise((resolve, reject) => {
      this.unfinished.add(reject);
      const finish = (result: ResultOf<Task>): void => {
        if (this.unfinished.delete(reject)) resolve(result);
      };
      pool.run(task).then(finish, (error: unknown) => this.fail(pool, error));
    });
  }

  /** Returns undefined if the user presses Ctrl-C before the work is done. */
  async unlessInterrupted<Result>(
    work: (workers: Workers) => Promise<Result>,
    onProgress?: WorkOptions["onProgress"],
  ): Promise<Result | undefined> {
    const interruption = new AbortController();
    const interrupt = (): void => interruption.abort();
    process.once("SIGINT", interrupt);
    try {
      return await work(new Workers(this, { signal: interruption.signal, onProgress }));
    } catch (error) {
      if (!interruption.signal.aborted) throw error;
      this.abandonTasks();
      return undefined;
    } finally {
      process.off("SIGINT", interrupt);
    }
  }

  /** Stops the threads. The promises of unfinished tasks never settle, and a later task starts new threads. */
  abandonTasks(): void {
    const { pool } = this;
    this.pool = undefined;
    this.unfinished.clear();
    // Tinypool's `destroy` never settles if a thread is dead already, and crashes the process if a thread is dying.
    pool?.cancelPendingTasks();
    for (const thread of pool?.threads ?? []) thread.terminate();
  }
}

/**
 * Does some work on a pool, under a progress bar. Returns undefined if the user interrupts it.
 * @param status For work whose length is not known: returns the words that are shown in place of the bar.
 */
export async function withWorkers<Result>(
  threads: number,
  label: string,
  work: (workers: Workers) => Promise<Result>,
  status?: () => string,
): Promise<Result | undefined> {
  const [pool, progress] = [new WorkerPool(threads), new Progress(label)];
  try {
    return await pool.unlessInterrupted(work, (fraction) => progress.update(status ? undefined : fraction, status?.()));
  } finally {
    pool.abandonTasks();
    progress.finish();
  }
}
