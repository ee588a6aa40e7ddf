import { loadEngine } from "#runtime";
import { LabWorker } from "./lab-worker.ts";
import { ReflyWorker } from "./refly-worker.ts";
import { expose, type WorkerName } from "./rpc.ts";
import { SessionWorker } from "./session-worker.ts";

const WORKERS: Record<WorkerName, () => Promise<object>> = {
  session: async () => new SessionWorker(await loadEngine()),
  refly: async () => new ReflyWorker(await loadEngine()),
  lab: async () => new LabWorker(await loadEngine()),
  // These need the loader, which a first visit to a server's game does not.
  measuring: async () => {
    const [{ MeasuringWorker }, engine] = await Promise.all([import("./measuring-worker.ts"), loadEngine()]);
    return new MeasuringWorker(engine);
  },
  league: async () => {
    const [{ LeagueWorker }, engine] = await Promise.all([import("./league-worker.ts"), loadEngine()]);
    return new LeagueWorker(engine);
  },
  packs: async () => (await import("./pack-worker.ts")).createPackWorker(),
};

expose(WORKERS[self.name as WorkerName]());

// A worker's errors reach the page's `onerror`, but its unhandled rejections do not, so report them as errors.
self.onunhandledrejection = ({ reason }): void => self.reportError(reason);
