/** Writes the game and some mods as a static site. Every URL in it is relative, so it works from any sub-path. */

import { resolve, sep } from "node:path";
import type { Engine } from "#runtime";
import { InputError, loadEngine, tryLoad, writePack } from "#runtime";
import { DEFAULT_MOD } from "../../lab/scenario-runner.ts";
import { SCENARIOS_ROUTE, SITE_META, SITE_PACK } from "../../server/api.ts";
import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { readTree } from "../../server/files.ts";
import { pageWith } from "../../server/http-server.ts";
import { CLIENT_FILES } from "../../server/package.ts";
import { CONTENT_POLICY } from "../../server/router.ts";
import { readScenarioFile, scenarioFilesOf } from "../../server/scenarios.ts";
import { SHIPPED_IDS } from "../../store/shipped.ts";
import { noteLinks } from "../faults.ts";
import { checkSiteFolder, writeSite } from "../site-folder.ts";
import { oneLine, print, printNote } from "../terminal.ts";

/** A site opens on the first mod of its pack, so that mod must be one that can be fired. */
function featuredFirst(engine: Engine, store: DiskStore, names: readonly string[]): string[] {
  const chosen = store.resolveIds(names).filter((id) => names.length > 0 || !store.isShipped(id));
  // The bots fire the shipped mods, so the site always includes them.
  const shipped = [DEFAULT_MOD, ...SHIPPED_IDS].filter((id) => store.list().includes(id));
  const ids = [...chosen, ...shipped];
  const featured = ids.find((id) => !tryLoad(engine, store.find(id)).isLibrary);
  return featured === undefined ? ids : [featured, ...ids];
}

export default async function exportSite(target: string, names: string[], options: ModsOption): Promise<void> {
  checkSiteFolder(target);
  const store = new DiskStore(options);
  const owner = store.list().find((id) => `${resolve(target)}${sep}`.startsWith(store.get(id).location + sep));
  if (owner)
    throw new InputError(
      `${target} is inside the mod ${owner}, and would become part of it. Export to another folder.`,
    );
  const engine = await loadEngine();
  const pack = store.pack(engine, featuredFirst(engine, store, names));
  const scenarios = pack.mods
    .flatMap(({ id }) => scenarioFilesOf(store.get(id)))
    .map(({ name, file }) => ({ name, scenario: readScenarioFile(file) }));
  const head = `<meta name="${SITE_META}" content="1" />\n    <meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}" />\n    `;
  const files = new Map<string, Uint8Array>(readTree(CLIENT_FILES));
  files.delete("index.html");
  files.set(SITE_PACK, writePack(pack));
  files.set(SCENARIOS_ROUTE, Buffer.from(JSON.stringify(scenarios)));
  files.set("index.html", Buffer.from(pageWith(head)));
  for (const note of writeSite(target, files)) printNote(oneLine(note));
  noteLinks(store, pack);
  print(oneLine(`Wrote the game to ${target}, with ${pack.mods.map(({ id }) => id).join(", ")}.`), "green");
  print("Put that folder on any static host. Browsers will not run it straight from the disk.");
}
