/** The API between a page and its server. This is the only file in this folder that the page may import. */

import type { CompiledMod, CopiedZip, ModChange } from "#runtime";

/** The server marks the page with one of these `<meta>` names. A page with neither comes from `rocketthink play`. */
export const SITE_META = "rocketthink-site";
export const HOSTED_META = "rocketthink-hosted";
/** The game's page on a league's site has this one too. */
export const LEAGUE_META = "rocketthink-league";

/** Routes are relative to the page, so that an exported site can supply them as files. */
export const REPLAY_ROUTE = "replay";
export const SCENARIOS_ROUTE = "scenarios.json";
/** The pack that holds an exported site's own mods. */
export const SITE_PACK = "site.zip";

/** GET the progress in the challenges, or POST updates to it. Both answer with a ProgressRecord. */
export const PROGRESS_ROUTE = "progress";

/** Each is a GET that answers with the result of the Inventory call of that name. */
export const INVENTORY_ROUTES = { origins: "inventory/origins", assets: "inventory/assets" } as const;

export const PACK_ROUTES = {
  /** POST a zip, with its `name`. Answers with a InstallPreview. */
  preview: "packs/preview",
  /** POST a zip, with its `name`, and with `force` to replace the user's own work. */
  install: "packs/install",
  /** POST a JSON list of ids, or `{ ids, tuned }` with param values by id. Answers with a zip. */
  export: "packs/export",
  /** POST `{ id, values }`, to make those values the mod's defaults. Answers with a KeptDefaults. */
  keep: "packs/keep",
  /** GET a zip that was copied into the mods folder, by `name`. */
  copied: "packs/copied",
} as const;

/** POST a SourceService's request as JSON, to the name of a method that reads, or of an operation. It answers with the result. */
export const sourceRoute = (name: string): string => `source/${name}`;

/** The mod feed is a WebSocket that carries messages from the server to the page only. */
export const FEED_PATH = "/mods";

export type FeedMessage =
  /** Sent first on every connection. */
  | { readonly type: "all"; readonly mods: readonly CompiledMod[] }
  | { readonly type: "zips"; readonly zips: readonly CopiedZip[] }
  | { readonly type: "changes"; readonly changes: readonly ModChange[] };
