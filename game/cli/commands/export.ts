/** Writes the game and some mods as a static site. */

import { loadEngine, publishedPack } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { storeWith } from "../../disk/outside-mods.ts";
import { noteLinks } from "../output/faults.ts";
import { oneLine, plural, print } from "../output/terminal.ts";
import { gameFiles, gatherMods } from "../sharing/game-files.ts";
import { printListing } from "../sharing/pack-listing.ts";
import { publishSite } from "../sharing/site-folder.ts";

export default async function exportSite(target: string, names: string[], options: ModsOption): Promise<void> {
  const store = storeWith(new DiskStore(options), names);
  const own = store.list().filter((id) => !store.isShipped(id));
  const isAnswer = (id: string): boolean => store.compile(id)?.manifest.challenge !== undefined;
  const chosen = names.length > 0 ? store.resolveIds(names) : own.filter((id) => !isAnswer(id));
  const whole = gatherMods(await loadEngine(), store, chosen);
  const pack = publishedPack(whole);
  publishSite(target, gameFiles(pack, "index.html"), store);
  noteLinks(store, pack);
  printListing(whole, pack);
  const answers = own.filter((id) => isAnswer(id) && !chosen.includes(id));
  if (names.length === 0 && answers.length > 0)
    print(oneLine(`Left out, as answers to challenges: ${answers.join(", ")}. Name one to publish it.`));
  print(oneLine(`Wrote the game to ${target}, with ${plural(pack.mods.length, "mod")}.`), "green");
  print("Put that folder on any static host. Browsers will not run it straight from the disk.");
}
