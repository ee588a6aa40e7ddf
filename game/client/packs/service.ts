/** Where packs go: to the server's mods folder, or on a static site, into the browser. Failures are Errors for the user. */
import { PACK_ROUTES, type PackOffer } from "../../server/api.ts";

export interface PackService {
  preview(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<PackOffer>;
  /** Returns anything more that the user should know. */
  install(name: string, bytes: Uint8Array<ArrayBuffer>, force: boolean): Promise<string[]>;
  export(ids: readonly string[]): Promise<Uint8Array<ArrayBuffer>>;
  /** The packs that the browser is keeping, by name. */
  readonly kept: readonly string[];
  forget(name: string): Promise<void>;
}

export async function ask(route: string, query: Record<string, string>, body?: BodyInit): Promise<Response> {
  const response = await fetch(
    `${route}?${new URLSearchParams(query)}`,
    body === undefined ? {} : { method: "POST", body },
  );
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const serverPacks: PackService = {
  preview: async (name, bytes) => (await ask(PACK_ROUTES.preview, { name }, bytes)).json(),
  install: async (name, bytes, force) =>
    (await ask(PACK_ROUTES.install, force ? { name, force: "" } : { name }, bytes)).json(),
  export: async (ids) => new Uint8Array(await (await ask(PACK_ROUTES.export, {}, JSON.stringify(ids))).arrayBuffer()),
  kept: [],
  forget: async () => {},
};
