/** Makes a visitor's own copy of an entry, and shows it fighting the original beside the editor. */

import { caseKey } from "#runtime";
import { needsPilots } from "../../sim/game-modes.ts";
import { firstFreeId } from "../../store/free-id.ts";
import type { SourceService } from "../../store/source-service.ts";
import { choose } from "../measuring/objective.ts";
import { spar, watchFight } from "../services/matches.ts";
import type { OpenLink } from "../sharing/open-link.ts";
import type { PackOffers } from "../sharing/pack-offers.tsx";
import { code } from "../state/code.ts";
import { setModEnabled } from "../state/mod-settings.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { ask } from "../ui/prompt.tsx";
import type { LeagueSite } from "./league-site.ts";

export interface ForkParts {
  readonly link: OpenLink;
  readonly offers: PackOffers;
  readonly sources: SourceService;
}

/** The original is installed too, as the opponent that each save is measured against. Returns the id that it has here. */
async function install(site: LeagueSite, { link, offers }: ForkParts, entry: string): Promise<string> {
  const pack = await link.readZip(await site.packOf(entry));
  const isThere = pack.mods.every(({ isStored }) => isStored) || (await offers.installShared(pack));
  if (!isThere) throw new Error(`${entry} needs its libraries, so it was not forked.`);
  const id = pack.mods[0]?.id ?? entry;
  setModEnabled(id, true);
  return id;
}

export async function askToFork(site: LeagueSite, parts: ForkParts, entry: string): Promise<void> {
  const { ruleset, entries } = site.data;
  const taken = new Set([...session.catalogue.map(({ id }) => id), ...entries.map(({ label }) => label)].map(caseKey));
  const value = firstFreeId(`my-${site.entry(entry).label.replace(/^my-/, "")}`, (id) => !taken.has(caseKey(id)));
  let [copy, original] = ["", ""];
  const isForked = await ask({
    title: `Fork ${entry}`,
    advice: "The copy is yours to change, and is kept in this browser. It goes on naming the original and its author.",
    field: { label: "Id", value },
    confirm: "Fork",
    async run(id): Promise<void> {
      [copy, original] = [id, await install(site, parts, entry)];
      await parts.sources.change("create", { id, from: original, copiedFrom: entry, edits: [] });
    },
  });
  if (!isForked) return;
  await Promise.all([copy, original].map((id) => session.whenLoaded(id)));
  selection.select(copy);
  choose({ kind: "fight", against: original, ruleset, figure: null });
  if (needsPilots(ruleset)) spar(copy, original);
  else watchFight([copy, original], { ruleset });
  code.open({ mod: copy });
}
