import { loadEngine } from "../../../runtime/quickjs/instance-pool.ts";
import { refly } from "../../lab/refly.ts";
import { type FromSim, type ReflyRequest, type ReflyResult, type ToSim, WORKER_NAMES } from "../../session/frame.ts";
import { GuestDirector } from "../../session/guest-session.ts";
import { Director } from "../../session/runner.ts";

if (self.name === WORKER_NAMES.packs) {
  self.onmessage = async ({ data }): Promise<void> =>
    self.postMessage(await (await import("./browser-store.ts")).runPackJob(data));
} else if (self.name === WORKER_NAMES.refly) {
  const engine = loadEngine();
  self.onmessage = async ({ data: { shot, before, after } }: MessageEvent<ReflyRequest>): Promise<void> => {
    const mod = after.mod.source.id;
    self.postMessage({
      mod,
      before: refly(await engine, shot, before),
      after: refly(await engine, shot, after),
    } satisfies ReflyResult);
  };
} else {
  const post = (message: FromSim, transfer: Transferable[] = []): void => self.postMessage(message, { transfer });
  const director = loadEngine().then(
    (ready) => new (self.name === WORKER_NAMES.guest ? GuestDirector : Director)(ready, post),
  );
  self.onmessage = async ({ data }: MessageEvent<ToSim>): Promise<void> => (await director).receive(data);
}

// The page hears of an error, but not of a rejection.
self.onunhandledrejection = ({ reason }): void => self.reportError(reason);
