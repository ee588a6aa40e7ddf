/** Runs jobs in the worker that has the loader and the zip libraries. */

import type { BirpcReturn } from "birpc";
import { COMPILE_TIMEOUT_MS } from "#runtime";
import GameWorker from "../worker/main.ts?worker";
import type { PackWorker } from "../worker/pack-worker.ts";
import { connect, type WorkerName } from "../worker/rpc.ts";

/** Allows for downloading the worker, and for a slow computer. */
const JOB_TIMEOUT_MS = 6 * COMPILE_TIMEOUT_MS;

export type PackWorkerApi = BirpcReturn<PackWorker>;

interface Running {
  readonly api: PackWorkerApi;
  readonly prepared: Promise<unknown>;
  stop(reason: string): void;
}

/** Untrusted code can hang the loader, and only a worker can be terminated. The next job then gets a new worker. */
export class PackWorkerClient {
  private running: Running | undefined;

  /**
   * @param prepare Run in each new worker before any job.
   * @param download What `prepare` needs. The time that it takes does not count against a job's limit.
   */
  constructor(
    private readonly prepare: (api: PackWorkerApi) => Promise<unknown> = async () => {},
    private readonly download?: Promise<unknown>,
  ) {}

  private start(): Running {
    const worker = new GameWorker({ name: "packs" satisfies WorkerName });
    const api = connect<PackWorker>(worker);
    const stop = (reason: string): void => {
      api.$close(new Error(reason));
      worker.terminate();
      if (this.running?.api === api) this.running = undefined;
    };
    worker.onerror = ({ message }): void => stop(message ?? "A script of this site did not load. Reload the page.");
    return { api, stop, prepared: this.prepare(api) };
  }

  async run<Result>(job: (api: PackWorkerApi) => Promise<Result>): Promise<Result> {
    this.running ??= this.start();
    const { api, prepared, stop } = this.running;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const startTimer = (): unknown =>
      (timer = setTimeout(() => stop("Reading the mods took too long."), JOB_TIMEOUT_MS));
    try {
      await Promise.all([prepared, Promise.resolve(this.download).then(startTimer)]);
      return await job(api);
    } finally {
      clearTimeout(timer);
    }
  }
}
