/** The routes through which the page's editor reads and writes the mods on disk. */

import type { IncomingMessage } from "node:http";
import type * as v from "valibot";
import { fields, keysOf, type ModWatcher, text } from "#runtime";
import { DiskStore, type ModsOption } from "../disk/disk-store.ts";
import { createSourceService, type NamedMods, OPERATIONS, versionNumber } from "../store/source-service.ts";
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
  const add = <Body>(
    name: string,
    schema: v.GenericSchema<unknown, Body>,
    answer: (body: Body) => Promise<unknown>,
  ): void => {
    routes.set(`POST ${sourceRoute(name)}`, async (request) => {
      checkRights?.(request);
      return JSON.stringify((await answer(await jsonOf(request, schema))) ?? null);
    });
  };
  for (const name of ["read", "versions", "versionList"] as const)
    add(name, fields({ id: text }), ({ id }) => sources[name](id));
  for (const name of ["sourceAt", "textAt"] as const)
    add(name, fields({ id: text, number: versionNumber }), ({ id, number }) => sources[name](id, number));
  add("deletedMods", fields({}), () => sources.deletedMods());
  for (const name of keysOf(OPERATIONS)) {
    const { schema, changesFrom } = OPERATIONS[name];
    add<NamedMods>(name, schema, (body) => {
      // The change is known to be whole, so it need not wait for the files to settle, or for its version.
      const onWritten = (): void => {
        watcher.flush(body.id);
        if (changesFrom && body.from !== undefined) watcher.flush(body.from);
      };
      return createSourceService(() => Object.assign(new DiskStore(options, true), { onWritten })).change(name, body);
    });
  }
}
