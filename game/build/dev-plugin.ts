/** Under `npm run dev`, Vite serves the page and this adds the watched mods, as `rocketthink play` does. */

import { join } from "node:path";
import type { Plugin } from "vite";
import { ModWatcher } from "../../runtime/node/watch-mods.ts";
import { SCENARIOS_ROUTE } from "../server/api.ts";
import { ModLink } from "../server/mod-feed.ts";

export function devModsPlugin(root: string): Plugin {
  return {
    name: "rocketthink:dev-mods",
    configureServer({ httpServer, middlewares }): void {
      if (!httpServer) return;
      const watcher: ModWatcher = new ModWatcher([join(root, "mods")], (changes) => link.send(changes));
      const link = new ModLink(httpServer, () => watcher.mods);
      middlewares.use(`/${SCENARIOS_ROUTE}`, (_request, response) => response.end("[]"));
      httpServer.on("close", () => {
        link.close();
        void watcher.close();
      });
    },
  };
}
