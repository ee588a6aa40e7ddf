/** The game and some mods as the files of a static site. Every URL in them is relative, so they work from any path. */

import type { Engine, Pack } from "#runtime";
import { tryLoad, writePack } from "#runtime";
import { DiskStore } from "../../disk/disk-store.ts";
import { readTree } from "../../disk/files.ts";
import { CLIENT_FILES, SHIPPED_MODS } from "../../disk/package.ts";
import { DEFAULT_MOD } from "../../lab/scenarios/scenario-runner.ts";
import { SCENARIOS_ROUTE, SITE_META, SITE_PACK } from "../../server/api.ts";
import { pageWith } from "../../server/http-server.ts";
import { CONTENT_POLICY } from "../../server/router.ts";
import { scenariosOf } from "../../store/mod-scenarios.ts";
import { SHIPPED_IDS } from "../../store/shipped.ts";

/**
 * Gathers the chosen mods, and the shipped ones, which the bots fire. The user's own mod of a shipped mod's id is
 * gathered only if it is chosen. A site opens on the first mod of its pack, so the first that can be fired leads.
 */
export function gatherMods(engine: Engine, store: DiskStore, chosen: readonly string[]): Pack {
  const originals = new DiskStore({ mods: SHIPPED_MODS });
  const shipped = [DEFAULT_MOD, ...SHIPPED_IDS].filter((id) => originals.list().includes(id));
  const own = chosen.length > 0 ? store.pack(engine, chosen) : undefined;
  const base = originals.pack(engine, shipped);
  const mods = [...(own?.mods ?? []), ...base.mods.filter(({ id }) => !own?.mods.some((mod) => mod.id === id))];
  const featured = chosen.find((id) => !tryLoad(engine, store.find(id)).isLibrary) ?? DEFAULT_MOD;
  return { ...(own ?? base), mods: mods.sort((a, b) => Number(b.id === featured) - Number(a.id === featured)) };
}

/**
 * Returns the files by path, with the game's page last.
 * @param tags More tags for the head of the game's page.
 */
export function gameFiles(pack: Pack, page: string, tags: readonly string[] = []): Map<string, Uint8Array> {
  const head = [
    `<meta name="${SITE_META}" content="1" />`,
    `<meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}" />`,
    ...tags,
  ];
  const files = new Map<string, Uint8Array>(readTree(CLIENT_FILES));
  files.delete("index.html");
  files.set(SITE_PACK, writePack(pack));
  files.set(SCENARIOS_ROUTE, Buffer.from(JSON.stringify(pack.mods.flatMap(scenariosOf))));
  return files.set(page, Buffer.from(pageWith(head.map((tag) => `${tag}\n    `).join(""))));
}
