/** What the plugin and the page share. They talk over Vite's own socket. */

import type { ModChange } from "../loader/mod.ts";

export const VIRTUAL_MODULE = "virtual:rocketthink-mods";

export interface Messages {
  /** From a page that has just opened: its mods' hashes by id, since a save may have come after it fetched them. */
  "rocketthink:opened": [id: string, hash: string][];
  "rocketthink:changes": ModChange[];
}
