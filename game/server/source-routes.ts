/** The routes through which the page's editor reads and writes the mods on disk. */

import type { IncomingMessage } from "node:http";
import type * as v from "valibot";
import { fields, keysOf, type ModWatcher, text } from "#runtime";
import { DiskStore, type ModsOption } from "../disk/disk-store.ts";
import { createSourceService, type NamedMods, OPERATIONS } from "../store/source-service.ts";
import { sourceRoute } from "./api.ts";
import { jsonOf } from "./request-body.ts";
import type { Router } from "./router.ts";

/** @param checkRights Throws unless the request may use the routes. It is called before the body is read. */
export function addSourceRoutes(
  { routes }: Router,
  options: ModsOption,
  watcher: ModWatcher,
  checkRights?: (request: IncomingMessage) => void,
): void {
  const sources = createSourceService(() => new DiskStore(options, true));
  const add = (
    name: string,
    schema: v.GenericSchema<unknown, NamedMods>,
    answer: (body: NamedMods) => Promise<unknown>,
  ): void => {
    routes.set(`POST ${sourceRoute(name)}`, async (request) => {
      checkRights?.(request);
      return JSON.stringify((await answer(await jsonOf(request, schema))) ?? null);
    });
  };
  add("read", fields({ id: text }), ({ id }) => sources.read(id));
  for (const name of keysOf(OPERATIONS)) {
    const { schema, changesFrom } = OPERATIONS[name];
    add(name, schema, async (body) => {
      const result = await sources.change(name, body);
      // The change is known to be whole, so it need not wait for the files to settle.
      watcher.flush(body.id);
      if (changesFrom && body.from !== undefined) watcher.flush(body.from);
      return result;
    });
  }
}
