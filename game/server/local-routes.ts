/** The routes and the mod feed that the local player's page uses, under `play`, `replay` and `npm run dev`. */

import { join } from "node:path";
import {
  describeProblem,
  fields,
  InputError,
  listModsIn,
  listOf,
  listZips,
  MAX_PACK_BYTES,
  MAX_PACK_MODS,
  type ModChange,
  type ModWatcher,
  paramValueSchema,
  recordOf,
  text,
} from "#runtime";
import { DiskStore, type ModsOption } from "../disk/disk-store.ts";
import { readBytes } from "../disk/files.ts";
import { SHIPPED_FOLDERS } from "../disk/package.ts";
import { addProgress, readProgress } from "../disk/progress-file.ts";
import { findScenario, scenarioFilesOf } from "../disk/scenarios.ts";
import { VersionRecorder } from "../disk/version-recorder.ts";
import { watchStore } from "../disk/watch.ts";
import { createInventory } from "../store/inventory.ts";
import type { ServedScenario } from "../store/mod-scenarios.ts";
import type { PackService } from "../store/pack-service.ts";
import { progressUpdatesSchema } from "../store/progress.ts";
import { FEED_PATH, INVENTORY_ROUTES, PACK_ROUTES, PROGRESS_ROUTE, SCENARIOS_ROUTE } from "./api.ts";
import { ModFeed } from "./mod-feed.ts";
import { bodyOf, jsonOf } from "./request-body.ts";
import type { Router } from "./router.ts";
import { addSourceRoutes } from "./source-routes.ts";

export interface LocalOptions extends ModsOption {
  /** A scenario to serve besides the mods' own. */
  readonly scenario?: string;
  readonly poll?: boolean;
}

const idsSchema = listOf(text, MAX_PACK_MODS);
const valuesSchema = recordOf(paramValueSchema);
const exportSchema = fields({ ids: idsSchema, tuned: recordOf(valuesSchema) });
const keepSchema = fields({ id: text, values: valuesSchema });

/** Reads the scenarios again for each request, so that a practice range follows edits to its scenario. */
function scenariosOnDisk({ folders }: DiskStore, named: string | undefined): ServedScenario[] {
  const files = [
    ...(named === undefined ? [] : [{ name: named, file: named }]),
    ...[...listModsIn(folders, SHIPPED_FOLDERS).values()].flatMap(scenarioFilesOf),
  ];
  return [...new Map(files.map((entry) => [entry.name, entry])).values()].map(({ name, file }) => {
    try {
      return { name, scenario: findScenario(file) };
    } catch (error) {
      if (error instanceof InputError) return { name, error: describeProblem(error) };
      throw error;
    }
  });
}

function addPackRoutes({ routes }: Router, options: ModsOption, folder: string): void {
  // The zip libraries are loaded on first use, which keeps them out of the server's start-up time.
  const packs = async (): Promise<PackService> =>
    (await import("../store/pack-service.ts")).createPackService(() => new DiskStore(options, true));
  const nameIn = (query: URLSearchParams): string => query.get("name") ?? "pack.zip";
  routes.set(`POST ${PACK_ROUTES.preview}`, async (request, query) =>
    JSON.stringify(await (await packs()).preview(nameIn(query), await bodyOf(request))),
  );
  routes.set(`POST ${PACK_ROUTES.install}`, async (request, query) =>
    JSON.stringify(await (await packs()).install(nameIn(query), await bodyOf(request), query.has("force"))),
  );
  routes.set(`POST ${PACK_ROUTES.export}`, async (request) => {
    const { ids, tuned } = await jsonOf(request, exportSchema);
    return (await packs()).export(ids, tuned);
  });
  routes.set(`POST ${PACK_ROUTES.keep}`, async (request) => {
    const { id, values } = await jsonOf(request, keepSchema);
    return JSON.stringify(await (await packs()).keep(id, values));
  });
  routes.set(`GET ${PACK_ROUTES.copied}`, (_request, query) => {
    const zip = listZips(folder).find(({ name }) => name === query.get("name"));
    if (!zip) throw new InputError("There is no such zip in the mods folder.");
    return readBytes(join(folder, zip.name), MAX_PACK_BYTES);
  });
}

function addInventoryRoutes({ routes }: Router, options: ModsOption): void {
  const inventory = createInventory(() => new DiskStore(options, true));
  routes.set(`GET ${INVENTORY_ROUTES.origins}`, async () => JSON.stringify(await inventory.origins()));
  routes.set(`GET ${INVENTORY_ROUTES.assets}`, async () => JSON.stringify(await inventory.assets()));
}

function addProgressRoutes({ routes }: Router, folder: string): void {
  routes.set(`GET ${PROGRESS_ROUTE}`, () => JSON.stringify(readProgress(folder)));
  routes.set(`POST ${PROGRESS_ROUTE}`, async (request) =>
    JSON.stringify(addProgress(folder, await jsonOf(request, progressUpdatesSchema))),
  );
}

/**
 * Starts watching the store's folders, and recording versions.
 * @param report Is given each problem with the versions.
 * @param onChange Is called for each save, after the pages are sent the changes.
 */
export function addLocalRoutes(
  router: Router,
  store: DiskStore,
  options: LocalOptions,
  report: (problem: string) => void,
  onChange?: (changes: ModChange[]) => void,
): { watcher: ModWatcher; feed: ModFeed; recorder: VersionRecorder } {
  const recorder = new VersionRecorder(store, report);
  const feed = new ModFeed(() => watcher.mods);
  const forward = (changes: ModChange[]): void => {
    feed.broadcast({ type: "changes", changes });
    onChange?.(changes);
    recorder.noteChanges(changes);
  };
  const watcher: ModWatcher = watchStore(store, forward, {
    poll: options.poll === true,
    onZips: (zips) => feed.broadcast({ type: "zips", zips }),
  });
  router.sockets.set(FEED_PATH, feed.accept);
  router.routes.set(`GET ${SCENARIOS_ROUTE}`, () => JSON.stringify(scenariosOnDisk(store, options.scenario)));
  addPackRoutes(router, options, store.path);
  addInventoryRoutes(router, options);
  addProgressRoutes(router, store.path);
  addSourceRoutes(router, options, watcher);
  return { watcher, feed, recorder };
}
