/** The server's pack and source services, over HTTP. A failure is an Error whose message is for the user. */

import { INVENTORY_ROUTES, PACK_ROUTES, sourceRoute } from "../../server/api.ts";
import type { Inventory } from "../../store/inventory.ts";
import type { PackService } from "../../store/pack-service.ts";
import type { SourceService } from "../../store/source-service.ts";

export async function request(
  route: string,
  query: Record<string, string>,
  body?: BodyInit,
  headers: HeadersInit = {},
): Promise<Response> {
  const response = await fetch(
    `${route}?${new URLSearchParams(query)}`,
    body === undefined ? {} : { method: "POST", body, headers },
  ).catch(() => {
    throw new Error("The game's server is not answering. Start it again, and then try once more.");
  });
  if (response.ok) return response;
  // The router explains its own refusals in plain text. Any other body is a page from some other server.
  const isExplained = response.status !== 404 && response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(isExplained ? await response.text() : `The server answered with status ${response.status}.`);
}

export const bytesOf = async (response: Response): Promise<Uint8Array<ArrayBuffer>> =>
  new Uint8Array(await response.arrayBuffer());

export const serverPacks: PackService = {
  preview: async (name, bytes) => (await request(PACK_ROUTES.preview, { name }, bytes)).json(),
  install: async (name, bytes, force) =>
    (await request(PACK_ROUTES.install, force ? { name, force: "" } : { name }, bytes)).json(),
  export: (ids, tuned) => request(PACK_ROUTES.export, {}, JSON.stringify({ ids, tuned })).then(bytesOf),
  keep: async (id, values) => (await request(PACK_ROUTES.keep, {}, JSON.stringify({ id, values }))).json(),
};

export const serverInventory: Inventory = {
  origins: async () => (await request(INVENTORY_ROUTES.origins, {})).json(),
  assets: async () => (await request(INVENTORY_ROUTES.assets, {})).json(),
};

export const authorizedBy = (token: string): HeadersInit => ({ Authorization: `Bearer ${encodeURIComponent(token)}` });

/** @param token The secret of the host's own link, in a hosted match. */
export function serverSources(token?: string): SourceService {
  const headers = token === undefined ? {} : authorizedBy(token);
  const call = async <Result>(name: string, body: object): Promise<Result> =>
    (await request(sourceRoute(name), {}, JSON.stringify(body), headers)).json();
  return {
    read: (id) => call("read", { id }),
    versions: (id) => call("versions", { id }),
    sourceAt: (id, number) => call("sourceAt", { id, number }),
    versionList: (id) => call("versionList", { id }),
    textAt: (id, number) => call("textAt", { id, number }),
    deletedMods: () => call("deletedMods", {}),
    change: call,
  };
}
