/** An entry's page: who made it, how it stands against each opponent, and its files. */

import { decodeText, isCodeFile, type PackedMod, packageAt, pathInMods, sourceOfPacked } from "#runtime";
import type { StoredEntry } from "../../disk/league-entries.ts";
import { winRecordOf } from "../../lab/fights/pairs.ts";
import { addressOf, ENTRY_META, entryFile, pointsIn, type SitePair } from "../../lab/league/site-data.ts";
import { faultLines, percent, percentRange, placesOf } from "../../lab/output/league-text.ts";
import { type Content, type Markup, tag } from "../../lab/output/markup.ts";
import type { LeagueStanding, WinRecord } from "../../lab/results.ts";
import { throttlingClause } from "../../lab/trials/throttling.ts";
import {
  cells,
  emptyTag,
  entryLink,
  link,
  page,
  preformatted,
  rateBar,
  type Showing,
  shortened,
  table,
} from "./page.ts";

const ROOT = "../";
/** How many of the best and of the worst opponents are shown before the list of all. */
const EXTREMES = 3;
const MAX_LINE_LENGTH = 300;
const README = /^readme(\.\w+)?$/i;

interface Opponent extends WinRecord {
  readonly id: string;
  /** The entry's first defeat by this opponent, or else the first duel. It counts from 1. */
  readonly duel: number;
}

/** The opponents that the entry does best against come first. Among equals, the higher placed is the greater feat. */
function opponentsOf({ table: { standings } }: Showing, pairs: readonly SitePair[]): Opponent[] {
  const places = new Map(standings.map(({ label }, place) => [label, place]));
  return pairs
    .map((pair): Opponent => {
      const points = pointsIn(pair);
      const duel = 1 + Math.max(0, points.indexOf(0));
      return { id: pair.against, duel, ...winRecordOf(points.map((one) => ({ points: one }))) };
    })
    .sort((a, b) => b.winRate - a.winRate || (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
}

function opponentTable(showing: Showing, watch: string, opponents: readonly Opponent[]): Markup {
  const rows = opponents.map((opponent) => {
    const { id, duel, wins, draws, losses, winRate } = opponent;
    const address = ROOT + addressOf({ watch, against: id, duel: `${duel}` });
    return cells(
      entryLink(showing, ROOT, id),
      rateBar(opponent),
      percent(winRate),
      `${wins}–${draws}–${losses}`,
      link(address, "Watch"),
    );
  });
  return table("opponents", ["Opponent", "", "Win rate", "Won–drawn–lost", ""], rows);
}

function record(showing: Showing, id: string, opponents: readonly Opponent[]): Content {
  const section = (title: string, some: readonly Opponent[]): Content => [
    tag("h2", {}, title),
    opponentTable(showing, id, some),
  ];
  if (opponents.length < 2) return opponents.length > 0 && section("Its opponent", opponents);
  const count = Math.min(EXTREMES, opponents.length >> 1);
  const worst = opponents.toSorted((a, b) => a.winRate - b.winRate).filter((one) => opponents.indexOf(one) >= count);
  return [
    section("Easiest opponents", opponents.slice(0, count)),
    section("Hardest opponents", worst.slice(0, count)),
    opponents.length > 2 * count &&
      tag(
        "details",
        {},
        tag("summary", {}, `All ${opponents.length} opponents`),
        opponentTable(showing, id, opponents),
      ),
  ];
}

function standingLine(standing: LeagueStanding, place: number, count: number): string {
  const { winRate, interval, rating, places, throttleRate } = standing;
  const figures = [`win rate ${percent(winRate)} (95% interval ${percentRange(interval)})`, `rating ${rating}`];
  return `Place ${place + 1} of ${count}: ${[...figures, `could place ${placesOf(places)}`, ...throttlingClause(throttleRate)].join(", ")}.`;
}

/** An npm package that was added to the mod is long and not its author's, so it is only in the zip. */
function listings(mod: PackedMod, main: string): Content {
  const { files } = sourceOfPacked(mod);
  const isShown = (path: string): boolean =>
    (isCodeFile(path) || /licen[cs]e/i.test(path)) && packageAt(files, path) === undefined;
  return [...mod.files]
    .filter(([path]) => isShown(path))
    .map(([path, bytes]) => ({ path: pathInMods(mod, path), bytes }))
    .sort((a, b) => Number(b.path === main) - Number(a.path === main))
    .map(({ path, bytes }) =>
      tag(
        "details",
        path === main ? { open: "" } : {},
        tag("summary", {}, path),
        preformatted("code", decodeText(bytes)),
      ),
    );
}

export function entryPage(showing: Showing, { id, mod, pack }: StoredEntry, pairs: readonly SitePair[]): string {
  const { league, table: played, stems } = showing;
  const place = played.standings.findIndex(({ label }) => label === id);
  const standing = played.standings[place] as LeagueStanding;
  const { name, version, license, copiedFrom } = mod.manifest;
  const short = (text: string): string => shortened(text, MAX_LINE_LENGTH);
  const original =
    copiedFrom !== id &&
    copiedFrom &&
    (stems.has(copiedFrom) ? entryLink(showing, ROOT, copiedFrom) : short(copiedFrom));
  const facts = [
    name !== id && name,
    version && `version ${version}`,
    pack.author && `by ${pack.author}`,
    license && `licence ${license}`,
  ];
  const [, readme] = [...(pack.mods[0]?.files ?? [])].find(([path]) => README.test(path)) ?? [];
  const zip = entryFile(stems.get(id) ?? "", "zip");
  return page(
    showing,
    ROOT,
    `${id} · ${league.name}`,
    emptyTag("meta", { name: ENTRY_META, content: zip.slice(zip.lastIndexOf("/") + 1) }),
    tag("h1", {}, id),
    tag(
      "p",
      {},
      facts.flatMap((fact) => (fact ? short(fact) : [])).join(" · "),
      original && [" · forked from ", original],
    ),
    tag("p", { class: "verdict" }, short(pack.description)),
    tag(
      "p",
      {},
      pairs.length > 0 ? standingLine(standing, place, played.standings.length) : "It has played no duel yet.",
    ),
    faultLines({ standings: [standing], pilot: null }).map((line) => tag("p", { class: "bad" }, line)),
    tag(
      "p",
      { class: "actions" },
      link(ROOT + addressOf({ fork: id }), "Fork", "button primary"),
      link(ROOT + zip, "Download", "button"),
    ),
    tag(
      "p",
      {},
      "To have it in your own game, give this page's address to ",
      tag("code", {}, "rocketthink install"),
      ".",
    ),
    record(showing, id, opponentsOf(showing, pairs)),
    readme && [tag("h2", {}, "README"), preformatted("prose", decodeText(readme))],
    tag("h2", {}, "Source"),
    pack.mods.map((part) => listings(part, mod.main)),
  );
}
