/** Writes the game and some mods as a static site. Every URL in it is relative, so it works from any sub-path. */

import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, loadEngine, writePack } from "#runtime";
import { SCENARIOS_ROUTE, SITE_META, SITE_PACK } from "../../server/api.ts";
import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { withFile } from "../../server/files.ts";
import { pageWith } from "../../server/http-server.ts";
import { CLIENT_FILES, SHIPPED_IDS } from "../../server/package.ts";
import { CONTENT_POLICY } from "../../server/router.ts";
import { readScenarioFile, scenarioFilesOf } from "../../server/scenarios.ts";
import { oneLine, print } from "../terminal.ts";

/** Whether the folder is missing, empty or an earlier export. Dotfiles such as `.git` are ignored. */
function isSafeToOverwrite(target: string): boolean {
  if (!existsSync(target) || readdirSync(target).every((name) => name.startsWith("."))) return true;
  const page = join(target, "index.html");
  return existsSync(page) && readFileSync(page, "utf8").includes(SITE_META);
}

export default async function exportSite(target: string, names: string[], options: ModsOption): Promise<void> {
  if (!withFile(target, () => isSafeToOverwrite(target)))
    throw new InputError(`${target} has other things in it. Export to an empty folder, or over an earlier export.`);
  const store = new DiskStore(options);
  // The bots fire the shipped mods, so the site always includes them.
  const shipped = SHIPPED_IDS.filter((id) => store.list().includes(id));
  const pack = store.pack(await loadEngine(), [...store.resolveIds(names), ...shipped]);
  const scenarios = pack.mods
    .flatMap(({ id }) => scenarioFilesOf(store.get(id)))
    .map(({ name, file }) => ({ name, scenario: readScenarioFile(file) }));
  const head = `<meta name="${SITE_META}" content="1" />\n    <meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}" />\n    `;
  const zip = writePack(pack);

  withFile(target, () => {
    // Removes an earlier export's bundles. Only the build's own files have a hash in their names.
    const assets = join(target, "assets");
    for (const name of existsSync(assets) ? readdirSync(assets) : [])
      if (/-[\w-]{8}\.(js|css)$/.test(name)) rmSync(join(assets, name));
    cpSync(CLIENT_FILES, target, { recursive: true });
    writeFileSync(join(target, "index.html"), pageWith(head));
    writeFileSync(join(target, SITE_PACK), zip);
    writeFileSync(join(target, SCENARIOS_ROUTE), JSON.stringify(scenarios));
  });
  print(oneLine(`Wrote the game to ${target}, with ${pack.mods.map(({ id }) => id).join(", ")}.`), "green");
  print("Put that folder on any static host. Browsers will not run it straight from the disk.");
}
