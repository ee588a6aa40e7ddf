/** Serves the game to the local player, for `play` and `replay`. */

import { DiskStore } from "../../disk/disk-store.ts";
import { displayPath } from "../../disk/files.ts";
import { REPLAY_ROUTE } from "../../server/api.ts";
import { createGameServer } from "../../server/http-server.ts";
import { addLocalRoutes, type LocalOptions } from "../../server/local-routes.ts";
import { isLocalRequest, Router } from "../../server/router.ts";
import { oneLine, print, printNote } from "../output/terminal.ts";
import { listen } from "./addresses.ts";
import { openBrowser } from "./open-browser.ts";
import { ReloadLog } from "./reload-log.ts";

const DEFAULT_PORT = 7625;

export interface ServeOptions extends LocalOptions {
  readonly port?: string;
  readonly open: boolean;
}

/** Returns once the game is being served. The server then keeps the process alive. */
export async function serveGame(options: ServeOptions, query = "", replay?: Uint8Array): Promise<void> {
  const store = new DiskStore(options, true);
  const router = new Router(isLocalRequest);
  const port = await listen(createGameServer(router), options.port, DEFAULT_PORT);
  const report = (problem: string): void => printNote(oneLine(problem));
  const { watcher } = addLocalRoutes(router, store, options, report, (changes): void => log.report(changes));
  const log = new ReloadLog(store, watcher.mods);
  if (replay) router.routes.set(`GET ${REPLAY_ROUTE}`, () => replay);

  const url = `http://127.0.0.1:${port}/${query}`;
  print(`Rocketthink is at ${url}`, "bold");
  print(`Watching ${displayPath(store.path)} for saves. Ctrl-C stops.`);
  if (options.open) await openBrowser(url);
}
