/** Serves the game with the user's mods, and keeps its pages up to date. */

import { describeProblem, InputError } from "../../runtime/common/errors.ts";
import { listModsIn } from "../../runtime/node/read-mods.ts";
import { SCENARIOS_ROUTE, type ServedScenario } from "../server/api.ts";
import { displayPath, ModsFolder, type ModsOption } from "../server/disk-store.ts";
import { packRoutes, watchZips } from "../server/local-routes.ts";
import { ModLink } from "../server/mod-feed.ts";
import { CLIENT_FILES } from "../server/package.ts";
import { createPageServer, type Routes } from "../server/router.ts";
import { findScenario, scenarioFilesOf } from "../server/scenarios.ts";
import { listenAsAsked } from "./addresses.ts";
import { EXIT, type ExitStatus } from "./exit.ts";
import { openBrowser } from "./open-browser.ts";
import { watchAndLog } from "./reload-log.ts";
import { print } from "./terminal.ts";

const DEFAULT_PORT = 7625;

export interface ServeOptions extends ModsOption {
  readonly scenario?: string;
  readonly port?: string;
  readonly open: boolean;
  readonly poll?: boolean;
}

/** Read afresh for each request, so that a practice range follows edits to its scenario. */
function scenariosOnDisk({ folders }: ModsFolder, named: string | undefined): ServedScenario[] {
  const files = [
    ...(named === undefined ? [] : [{ name: named, file: named }]),
    ...[...listModsIn(folders).values()].flatMap(scenarioFilesOf),
  ];
  return files.map(({ name, file }) => {
    try {
      return { name, scenario: findScenario(file) };
    } catch (error) {
      if (error instanceof InputError) return { name, error: describeProblem(error) };
      throw error;
    }
  });
}

/** Returns once the game is being served. The server then keeps the process alive. */
export async function serveGame(options: ServeOptions, query = "", routes: Routes = {}): Promise<ExitStatus> {
  const folder = new ModsFolder(options, true);
  const server = createPageServer(CLIENT_FILES, {
    ...routes,
    ...packRoutes(options),
    [`GET ${SCENARIOS_ROUTE}`]: () => JSON.stringify(scenariosOnDisk(folder, options.scenario)),
  });
  const port = await listenAsAsked(server, options.port, DEFAULT_PORT);

  const watcher = watchAndLog(folder, options.poll === true, (changes): void => link.send(changes));
  const link = new ModLink(server, () => watcher.mods);

  watchZips(folder.path, (zips) => link.offer(zips));

  const url = `http://127.0.0.1:${port}/${query}`;
  print(`Rocketthink is at ${url}`, "bold");
  print(`Watching ${displayPath(folder.path)} for saves. Ctrl-C stops.`);
  if (options.open) await openBrowser(url);
  return EXIT.fine;
}
