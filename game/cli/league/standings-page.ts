/** A league's front page, and its head-to-head grid. */

import { DUEL } from "../../lab/fights/duel.ts";
import { addressOf } from "../../lab/league/site-data.ts";
import {
  GRID_KEY,
  type GridCell,
  gridOf,
  percent,
  percentRange,
  placesOf,
  verdictOf,
} from "../../lab/output/league-text.ts";
import { type Content, type Markup, tag } from "../../lab/output/markup.ts";
import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import {
  cells,
  entryLink,
  FORWARDER_FILE,
  GRID_PAGE,
  link,
  page,
  rateBar,
  type Showing,
  shortened,
  table,
} from "./page.ts";

/** The front page has the grid of this many leaders, since a grid's size goes with the square of its entries. */
const MAX_IN_FRONT_GRID = 20;
const MAX_AUTHOR_LENGTH = 40;
const UNDECIDED_GRID_KEY = "The row's win rate against the column, in per cent. Any one of them could be luck.";

function standings(showing: Showing): Markup {
  const authors = new Map(showing.league.entries.map(({ id, pack }) => [id, pack.author]));
  const rows = showing.table.standings.map((standing, place) => {
    const { label, wins, draws, losses, winRate, interval, rating, places, faults } = standing;
    const name = [
      entryLink(showing, "", label),
      faults > 0 && tag("span", { class: "bad" }, " faults"),
      tag("small", {}, shortened(authors.get(label) ?? "", MAX_AUTHOR_LENGTH)),
    ];
    const figures = [
      percent(winRate),
      percentRange(interval),
      `${rating}`,
      placesOf(places),
      `${wins}–${draws}–${losses}`,
    ];
    return cells(
      `${place + 1}`,
      name,
      rateBar(standing),
      ...(wins + draws + losses > 0 ? figures : figures.map(() => "-")),
    );
  });
  return table(
    "standings",
    ["", "Entry", "", "Win rate", "95% interval", "Rating", "Could place", "Won–drawn–lost"],
    rows,
  );
}

function gridCell(cell: GridCell | undefined, watch: string, against: string, hasBrackets: boolean): Markup {
  if (!cell) return tag("td", {});
  const rate = Math.round(cell.winRate * 100);
  const text = hasBrackets ? cell.text : `${rate}`;
  return tag("td", { style: `--rate:${rate}%` }, link(addressOf({ watch, against }), text));
}

function grid(showing: Showing, limit = Number.POSITIVE_INFINITY): Content {
  const labels = showing.table.standings.slice(0, limit).map(({ label }) => label);
  const all = gridOf(showing.table);
  // A few rounds decide no pair, and brackets around every figure would say nothing.
  const hasBrackets = showing.table.pairs.some(({ isDecided }) => isDecided);
  const key = hasBrackets ? GRID_KEY : UNDECIDED_GRID_KEY;
  const rows = labels.map((label, row) => [
    cells([tag("span", {}, `${row + 1}`), " ", entryLink(showing, "", label)]),
    labels.map((against, column) => gridCell(all[row]?.[column], label, against, hasBrackets)),
  ]);
  const headings = ["", ...labels.map((title, place) => tag("span", { title }, `${place + 1}`))];
  return [tag("p", {}, `${key} Choose one to watch that pair's duels.`), table("grid", headings, rows)];
}

function method({ league: { rules, pairs }, table: played }: Showing): string {
  const { ruleset, rounds, maps, pilot } = rules;
  const missing = pairs.length - played.pairs.length;
  return [
    `Each pair plays ${2 * rounds} duels under the ${ruleset} rules, on ${maps.map(({ name }) => name).join(", ")}.`,
    `A duel is to ${DUEL.fragLimit} frags or ${DUEL.timeLimit} s, a draw is half a win, and the first mod to fault loses.`,
    `An entry with no pilot is driven by ${pilot ? DEFAULT_PILOT : "a built-in bot"}.`,
    "Ratings have a mean of 1500, and 400 more means odds of ten to one.",
    missing > 0 ? `${missing} of the ${pairs.length} pairs are yet to be played.` : "",
  ].join(" ");
}

export function standingsPage(showing: Showing): string {
  const { league, table: played } = showing;
  const { length } = league.entries;
  const hasPlayed = played.pairs.length > 0;
  const isCut = length > MAX_IN_FRONT_GRID;
  return page(
    showing,
    "",
    league.name,
    tag("script", { src: FORWARDER_FILE }),
    tag("h1", {}, "Standings"),
    tag("p", { class: "verdict" }, hasPlayed ? verdictOf(played) : "No pair has been played yet."),
    tag(
      "p",
      {},
      "Each entry is a Rocketthink mod: code that flies rockets. Open one to read it, watch its duels and fork it.",
    ),
    length > 0 && standings(showing),
    hasPlayed && [
      tag("h2", {}, isCut ? `Head to head: the first ${MAX_IN_FRONT_GRID}` : "Head to head"),
      grid(showing, MAX_IN_FRONT_GRID),
    ],
    hasPlayed && isCut && tag("p", {}, link(GRID_PAGE, `The grid of all ${length} entries`)),
    league.refused.length > 0 && [
      tag("h2", {}, "Refused"),
      tag(
        "ul",
        {},
        league.refused.map(({ entry, reason }) => tag("li", {}, tag("strong", {}, entry), ` ${reason}`)),
      ),
    ],
    tag("h2", {}, "Method"),
    tag("p", {}, method(showing)),
  );
}

export function gridPage(showing: Showing): string {
  return page(
    showing,
    "",
    `Head to head · ${showing.league.name}`,
    undefined,
    tag("h1", {}, "Head to head"),
    grid(showing),
  );
}
