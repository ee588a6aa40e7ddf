import type { EventEmitter } from "node:events";
import { DiskStore } from "../disk/disk-store.ts";
import { addLocalRoutes } from "./local-routes.ts";
import { isLocalRequest, Router } from "./router.ts";

/** Serves the mods in `./mods` beside Vite's own server. Sockets that the router does not know are left to Vite. */
export function startDevRouter(server: EventEmitter): Router {
  const router = new Router(isLocalRequest);
  const { watcher, feed, recorder } = addLocalRoutes(router, new DiskStore({}), {}, (problem) =>
    process.emitWarning(problem),
  );
  server.on("upgrade", (request, socket, head) => router.handleUpgrade(request, socket, head));
  server.on("close", () => {
    feed.close();
    recorder.close();
    void watcher.close();
  });
  return router;
}
