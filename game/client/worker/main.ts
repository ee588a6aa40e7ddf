import { loadEngine } from "#runtime";
import { ReflyWorker } from "./refly-worker.ts";
import { expose, type WorkerName } from "./rpc.ts";
import { SessionWorker } from "./session-worker.ts";

const WORKERS: Record<WorkerName, () => Promise<object>> = {
  session: async () => new SessionWorker(await loadEngine()),
  refly: async () => new ReflyWorker(await loadEngine()),
  // Only an exported site needs the compiler and the zip libraries.
  packs: async () => (await import("./site-worker.ts")).createSiteWorker(),
};

expose(WORKERS[self.name as WorkerName]());

// The page hears of a worker's errors, but not of its unhandled rejections.
self.onunhandledrejection = ({ reason }): void => self.reportError(reason);
