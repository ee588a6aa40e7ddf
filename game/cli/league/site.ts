/** Writes a league's site: the exported game, the league's pages, and the data from which the game plays any duel again. */

import { join, resolve, sep } from "node:path";
import { caseKey, digest, type Engine, InputError, inFile, publishedPack } from "#runtime";
import type { DiskStore } from "../../disk/disk-store.ts";
import { ENTRIES_FOLDER } from "../../disk/league-entries.ts";
import type { LeagueFolder } from "../../disk/league-folder.ts";
import { RESULTS_FOLDER } from "../../disk/league-results.ts";
import { outcomeOf } from "../../lab/league/pairing.ts";
import { duelsIn } from "../../lab/league/record.ts";
import type { Recorded } from "../../lab/league/schedule.ts";
import { entryFile, GAME_PAGE, LEAGUE_FILE, type SiteLeague, type SitePair } from "../../lab/league/site-data.ts";
import { LEAGUE_META } from "../../server/api.ts";
import { oneLine, printNote } from "../output/terminal.ts";
import { gameFiles, gatherMods } from "../sharing/game-files.ts";
import { checkSite, publishSite } from "../sharing/site-folder.ts";
import { entryPage } from "./entry-page.ts";
import { FORWARDER_FILE, GRID_PAGE, type Showing, STYLE_FILE } from "./page.ts";
import style from "./pages.css.txt?raw";
import type { LeagueRun } from "./report.ts";
import { gridPage, standingsPage } from "./standings-page.ts";

/** A shared link may lead to the site's root, which has the standings and not the game. */
const FORWARDER = `if (/pack/i.test(location.hash)) location.replace("${GAME_PAGE}" + location.hash);\n`;

/** A host may treat a dot, a capital or an accent in a file's name in its own way, so such an id is not used as one. */
function stemOf(id: string): string {
  return /^[a-z\d][a-z\d_-]*$/.test(id) ? id : `entry~${digest(new TextEncoder().encode(id)).slice(0, 16)}`;
}

/** Throws unless a site may be written there. Call it before any pair is played. */
export function checkLeagueSite(target: string, { folder }: LeagueFolder, store: DiskStore): void {
  const keyOf = (path: string): string => caseKey(resolve(path) + sep);
  const holder = [ENTRIES_FOLDER, RESULTS_FOLDER].find((name) => keyOf(target).startsWith(keyOf(join(folder, name))));
  if (holder)
    throw new InputError(`The site cannot go in the league's ${holder}. Nothing was written.`, inFile(target));
  checkSite(target, ["index.html"], store);
}

function pairsOfEntry(id: string, recorded: readonly Recorded[]): SitePair[] {
  return recorded.flatMap(({ pair, record }) => {
    const [first, second] = pair.entries;
    const isFirst = first.id === id;
    if (!isFirst && second.id !== id) return [];
    return {
      against: isFirst ? second.id : first.id,
      isFirst,
      seed: record.seed,
      duels: duelsIn(record).map(outcomeOf),
    };
  });
}

function dataOf({ league, table, stems }: Showing): SiteLeague {
  const { name, instructions, rules } = league;
  const entries = table.standings.map(({ label, winRate, interval }) => ({
    label,
    winRate,
    interval,
    stem: stems.get(label) ?? "",
  }));
  return { name, instructions, ...rules, pilot: rules.pilot?.source ?? null, entries };
}

export function writeLeagueSite(engine: Engine, target: string, run: LeagueRun, shipped: DiskStore): void {
  const { league, table, recorded } = run;
  const stems = new Map(league.entries.map(({ id }) => [id, stemOf(id)]));
  const showing = { league, table, stems };
  const pack = publishedPack(gatherMods(engine, shipped, []));
  const files = gameFiles(pack, GAME_PAGE, [`<meta name="${LEAGUE_META}" content="1" />`]);
  const add = (path: string, text: string): unknown => files.set(path, Buffer.from(text));
  for (const entry of league.entries) {
    const [stem, played] = [stemOf(entry.id), pairsOfEntry(entry.id, recorded)];
    files.set(entryFile(stem, "zip"), entry.zip);
    add(entryFile(stem, "json"), JSON.stringify(played));
    add(entryFile(stem, "html"), entryPage(showing, entry, played));
  }
  add(LEAGUE_FILE, JSON.stringify(dataOf(showing)));
  add(STYLE_FILE, style);
  add(FORWARDER_FILE, FORWARDER);
  add(GRID_PAGE, gridPage(showing));
  add("index.html", standingsPage(showing));
  publishSite(target, files, shipped);
  printNote(oneLine(`Wrote the site to ${target}. Put that folder on any static host.`));
}
