/** Under `npm run dev`, Vite serves the page. This plugin puts the router of `rocketthink play` in front of Vite. */
import { join } from "node:path";
import type { Plugin } from "vite";
import type * as devServer from "../server/dev.ts";

export function devServerPlugin(root: string): Plugin {
  return {
    name: "rocketthink:dev-server",
    async configureServer(vite): Promise<void> {
      if (!vite.httpServer) return;
      // The server's code is loaded through Vite, because the runtime needs the sandbox plugin.
      const { startDevRouter } = (await vite.ssrLoadModule(join(root, "game/server/dev.ts"))) as typeof devServer;
      const router = startDevRouter(vite.httpServer);
      vite.middlewares.use((request, response, next) => router.handleRequest(request, response, next));
    },
  };
}
