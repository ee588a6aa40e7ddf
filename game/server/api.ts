/** What a page can ask of its server. Each is relative to the page, so that a static site can have them too. */
import type { PackInfo } from "../../runtime/packs/format.ts";
import type { NamedScenario } from "../lab/scenario.ts";

export const REPLAY_ROUTE = "replay";
export const SCENARIOS_ROUTE = "scenarios.json";

/** A scenario on disk, or why it cannot be read. */
export type ServedScenario = NamedScenario | { readonly name: string; readonly error: string };

export const PACK_ROUTES = {
  /** POST a zip, with its `name`. Answers with a PackOffer. */
  preview: "packs/preview",
  /** POST a zip, with its `name`, and `force` to replace the user's own work. */
  install: "packs/install",
  /** POST a JSON list of ids. Answers with a zip. */
  export: "packs/export",
  /** GET a zip that is lying in the mods folder, by `name`. */
  copied: "packs/copied",
} as const;

/** What a static site has in place of a server. */
export const SITE_PACK = "site.zip";
export const SITE_META = "rocketthink-site";

/** What installing a pack would do. */
export interface PackOffer extends PackInfo {
  readonly mods: readonly {
    readonly id: string;
    readonly version: string;
    readonly description: string;
    readonly action: "new" | "replace" | "unchanged";
    /** What would change, in words. */
    readonly detail: string;
  }[];
  /** What would be lost or broken. With any, installing has to be forced. */
  readonly objections: readonly string[];
}
