/** The workers that run the lab's tasks in the page. */

import { clamp } from "#runtime";
import type { ResultOf, Task } from "../../lab/tasks.ts";
import type { Threads } from "../../lab/workers.ts";
import type { LabWorker } from "./lab-worker.ts";
import { connect, type WorkerName } from "./rpc.ts";

/** One core is left for the arena. */
const SIZE = clamp(navigator.hardwareConcurrency - 1, 1, 8);
/** A task that nobody wants any more gets this long to end, which is about what starting another worker takes. */
const GRACE_MS = 150;

interface Thread {
  run(task: Task): Promise<ResultOf<Task>>;
  stop(reason: Error): void;
}

function startThread(): Thread {
  const worker = new Worker(self.location.href, { type: "module", name: "lab" satisfies WorkerName });
  const api = connect<LabWorker>(worker);
  const stop = (reason: Error): void => {
    api.$close(reason);
    worker.terminate();
  };
  worker.onerror = ({ message }): void => stop(new Error(message ?? "A script did not load. Reload the page."));
  return { run: api.run, stop };
}

export class ThreadPool {
  private readonly idle = Array.from({ length: SIZE }, startThread);
  private readonly waiting: ((thread: Thread) => void)[] = [];

  private async run(task: Task, signal: AbortSignal): Promise<ResultOf<Task>> {
    let thread = this.idle.pop() ?? (await new Promise<Thread>((resolve) => this.waiting.push(resolve)));
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stopSoon = (): void => {
      timer = setTimeout(() => thread.stop(signal.reason), GRACE_MS);
    };
    signal.addEventListener("abort", stopSoon);
    try {
      signal.throwIfAborted();
      return await thread.run(task).catch((error: Error) => {
        thread.stop(error);
        thread = startThread();
        throw error;
      });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", stopSoon);
      const next = this.waiting.shift();
      if (next) next(thread);
      else this.idle.push(thread);
    }
  }

  /** Pieces of work that use the pool at the same time take turns. */
  threadsFor(signal: AbortSignal): Threads {
    return { capacity: SIZE, run: (task) => this.run(task, signal) };
  }
}
