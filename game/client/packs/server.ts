/** The pack service of `rocketthink play`, over HTTP. A failure is an Error whose message is for the user. */

import { PACK_ROUTES } from "../../server/api.ts";
import type { PackService } from "../../store/pack-service.ts";

export async function request(route: string, query: Record<string, string>, body?: BodyInit): Promise<Response> {
  const response = await fetch(
    `${route}?${new URLSearchParams(query)}`,
    body === undefined ? {} : { method: "POST", body },
  );
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const bytesOf = async (response: Response): Promise<Uint8Array<ArrayBuffer>> =>
  new Uint8Array(await response.arrayBuffer());

export const serverPacks: PackService = {
  preview: async (name, bytes) => (await request(PACK_ROUTES.preview, { name }, bytes)).json(),
  install: async (name, bytes, force) =>
    (await request(PACK_ROUTES.install, force ? { name, force: "" } : { name }, bytes)).json(),
  export: (ids) => request(PACK_ROUTES.export, {}, JSON.stringify(ids)).then(bytesOf),
};
