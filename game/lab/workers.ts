/** Shares the lab's tasks among threads, wherever those are. */

import type { Engine } from "#runtime";
import { upTo } from "./statistics.ts";
import { type ResultOf, runTask, type Task } from "./tasks.ts";

/** Something that calls `runTask`: a pool of Node's threads, a page's worker, or the caller's own thread. */
export interface Threads {
  /** How many unfinished tasks it should be given at once. */
  readonly capacity: number;
  run(task: Task): Promise<ResultOf<Task>>;
}

export const ownThread = (engine: Engine): Threads => ({ capacity: 1, run: async (task) => runTask(engine, task) });

export interface WorkOptions {
  /** Rejects the work at once, with the signal's reason. The threads finish only the tasks that they already have. */
  readonly signal?: AbortSignal;
  /** Told the share of a list of tasks that is finished. */
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

/** One piece of work's use of some threads. The threads can outlast it, and serve the next. */
export class Workers {
  constructor(
    private readonly threads: Threads,
    private readonly options: WorkOptions = {},
  ) {}

  /** How many unfinished tasks it takes to keep the threads busy. */
  get capacity(): number {
    return this.threads.capacity;
  }

  /**
   * Hands over the results in the order of the tasks, so that no figure depends on which thread was quicker.
   * @param isEnough Asked after each result. Once it says yes, the other tasks are dropped.
   */
  async each<Given extends Task>(
    tasks: readonly Given[],
    onResult: (result: ResultOf<Given>, task: Given) => void,
    isEnough?: () => boolean,
  ): Promise<void> {
    const { signal, onProgress } = this.options;
    signal?.throwIfAborted();
    const waiting = new Map<number, ResultOf<Given>>();
    let [sent, finished, handedOver, isOver] = [0, 0, 0, false];
    const sendTasks = async (): Promise<void> => {
      while (sent < tasks.length && !signal?.aborted) {
        const index = sent++;
        waiting.set(index, (await this.threads.run(tasks[index] as Given)) as ResultOf<Given>);
        for (; !isOver && waiting.has(handedOver) && !signal?.aborted; waiting.delete(handedOver++)) {
          onResult(waiting.get(handedOver) as ResultOf<Given>, tasks[handedOver] as Given);
          isOver = isEnough?.() === true;
        }
        if (isOver) return;
        onProgress?.(++finished / tasks.length);
      }
    };
    let onAbort = (): void => {};
    try {
      await new Promise((resolve, reject) => {
        onAbort = (): void => reject(signal?.reason);
        signal?.addEventListener("abort", onAbort);
        Promise.all(upTo(this.threads.capacity).map(sendTasks)).then(resolve, reject);
      });
    } finally {
      isOver = true;
      signal?.removeEventListener("abort", onAbort);
    }
  }

  async all<Given extends Task>(tasks: readonly Given[]): Promise<ResultOf<Given>[]> {
    const results: ResultOf<Given>[] = [];
    await this.each(tasks, (result) => results.push(result));
    return results;
  }
}
