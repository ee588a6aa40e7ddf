/** Renders a league as one self-contained HTML page. */

import type { LeaguePair, LeagueResult } from "../results.ts";
import { THROTTLING_KEY } from "../trials/throttling.ts";
import { htmlPage, rateBar } from "./html-page.ts";
import {
  describeDefeat,
  faultLines,
  GRID_KEY,
  type GridCell,
  gridOf,
  methodOf,
  pairSummary,
  pairTitle,
  SIDE_HEADINGS,
  SIDE_KEY,
  STANDING_HEADINGS,
  sideRows,
  standingCells,
  verdictOf,
} from "./league-text.ts";
import { type Content, type Markup, seriesColor, tag } from "./markup.ts";

const STYLE = `
body { max-width: 860px; } .verdict { margin: 8px 0; color: inherit; font-size: 18px; overflow-wrap: anywhere; }
.wide { overflow-x: auto; } tr > :nth-child(2) { width: 100%; text-align: left; } tr > :first-child { text-align: right; }
.grid { width: auto; } .grid tr > :nth-child(2) { width: auto; padding-right: 16px; }
.grid tr > :nth-child(n + 3) { min-width: 30px; padding: 4px 3px; text-align: center; } .fault { color: #b42318; }
details { margin: 12px 0; } summary { font-weight: 600; cursor: pointer; overflow-wrap: anywhere; } details p { margin: 6px 0; }
.sides tr > :first-child { width: 100%; text-align: left; } .sides tr > :nth-child(2) { width: auto; text-align: right; }
code { display: block; overflow-wrap: anywhere; user-select: all; }`;

/** With more pairs than this, each is folded until it is opened. */
const MAX_OPEN_PAIRS = 6;

const [WIN_COLOR, LOSS_COLOR] = [seriesColor(0), seriesColor(1)];

function table(className: string, headings: readonly string[], rows: readonly Content[]): Markup {
  const cells = headings.map((heading) => tag("th", {}, heading));
  const body = [cells, ...rows].map((row) => tag("tr", {}, row));
  return tag("div", { class: "wide" }, tag("table", { class: className }, body));
}

function gridCell(cell: GridCell | undefined): Markup {
  if (!cell) return tag("td", {});
  const strength = Math.round(Math.abs(cell.winRate - 0.5) * 100);
  const color = `color-mix(in srgb, ${cell.winRate > 0.5 ? WIN_COLOR : LOSS_COLOR} ${strength}%, #fff)`;
  return tag("td", { style: `background:${color}` }, cell.text);
}

function pairSection(pair: LeaguePair, isOpen: boolean): Markup {
  const rows = sideRows(pair).map((cells) => cells.map((cell) => tag("td", {}, cell)));
  const { watch } = pair;
  return tag(
    "details",
    isOpen ? { open: "" } : {},
    tag("summary", {}, pairTitle(pair)),
    table("sides", ["Mod", ...SIDE_HEADINGS], rows),
    tag("p", {}, pairSummary(pair)),
    watch !== null && tag("p", {}, describeDefeat(watch), watch.command ? [":", tag("code", {}, watch.command)] : "."),
  );
}

export function leagueHtml(result: LeagueResult): string {
  const { standings, pairs } = result;
  const title =
    standings.length > 3 ? `A league of ${standings.length} mods` : standings.map(({ label }) => label).join(" vs ");
  const names = standings.map(({ label }, place) => [tag("td", {}, `${place + 1}`), tag("td", {}, label)]);
  const rows = standings.map((standing, place) => {
    const bar = rateBar("Win rate", standing.winRate, standing.interval, WIN_COLOR);
    return [names[place], [bar, ...standingCells(standing)].map((cell) => tag("td", {}, cell))];
  });
  const grid = gridOf(result).map((cells, place) => [names[place], cells.map(gridCell)]);
  return htmlPage(
    title,
    STYLE,
    tag("p", { class: "verdict" }, verdictOf(result)),
    table("standings", ["", "Mod", "", ...STANDING_HEADINGS], rows),
    faultLines(result).map((line) => tag("p", { class: "fault" }, line)),
    tag("h2", {}, "Head to head"),
    tag("p", {}, GRID_KEY),
    table("grid", ["", "Mod", ...standings.map((_, place) => `${place + 1}`)], grid),
    tag("h2", {}, "Each pair"),
    tag("p", {}, SIDE_KEY),
    pairs.map((pair) => pairSection(pair, pairs.length <= MAX_OPEN_PAIRS)),
    tag("h2", {}, "Method"),
    tag("p", {}, `Rocketthink. ${methodOf(result)} A mod that faults loses that match.`),
    tag("p", {}, "Ratings are Bradley-Terry, with a mean of 1500: 400 more means odds of ten to one."),
    tag("p", {}, THROTTLING_KEY),
  );
}
