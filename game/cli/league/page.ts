/** What a league's pages have in common. They are plain HTML, and all that comes from an entry goes through `tag`. */

import type { LeagueFolder } from "../../disk/league-folder.ts";
import type { Standings } from "../../lab/fights/standings.ts";
import { addressOf, entryFile, GAME_PAGE } from "../../lab/league/site-data.ts";
import { type Content, Markup, tag } from "../../lab/output/markup.ts";
import type { WinRecord } from "../../lab/results.ts";
import { CONTENT_POLICY } from "../../server/router.ts";

export const GRID_PAGE = "grid.html";
export const STYLE_FILE = "league.css";
export const FORWARDER_FILE = "league.js";

export interface Showing {
  readonly league: LeagueFolder;
  readonly table: Standings;
  /** The name of each entry's files, by its id. */
  readonly stems: ReadonlyMap<string, string>;
}

/** The way from a page to the site's root. */
export type Root = "" | "../";

export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

export const link = (href: string, text: Content, className?: string): Markup =>
  tag("a", { href, ...(className && { class: className }) }, text);

export const entryLink = ({ stems }: Showing, root: Root, id: string): Markup =>
  link(root + entryFile(stems.get(id) ?? "", "html"), id);

/** Keeps the text's lines and indentation, whose characters `tag` would replace. */
export const preformatted = (className: string, text: string): Markup =>
  tag(
    "pre",
    { class: className },
    text
      .replaceAll("\t", "  ")
      .split("\n")
      .map((line) => [line, new Markup("\n")]),
  );

/** A bar of the win rate, with its interval as a line. */
export function rateBar({ winRate, interval: [low, high] }: WinRecord): Markup {
  const [rate, from, to] = [winRate, low, high].map((share) => Math.round(share * 100));
  return tag("span", { class: "bar", style: `--rate:${rate}%;--low:${from}%;--high:${to}%` });
}

export function table(className: string, headings: readonly Content[], rows: readonly Content[]): Markup {
  const head = tag(
    "tr",
    {},
    headings.map((heading) => tag("th", {}, heading)),
  );
  return tag(
    "div",
    { class: "wide" },
    tag(
      "table",
      { class: className },
      head,
      rows.map((row) => tag("tr", {}, row)),
    ),
  );
}

export const cells = (...contents: Content[]): Markup[] => contents.map((content) => tag("td", {}, content));

/** An element that has no end tag. */
export const emptyTag = (name: string, attributes: Record<string, string>): Markup =>
  new Markup(tag(name, attributes).source.slice(0, -`</${name}>`.length));

export function page({ league }: Showing, root: Root, title: string, head: Content, ...content: Content[]): string {
  const common = [
    emptyTag("meta", { charset: "utf-8" }),
    emptyTag("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    emptyTag("meta", { "http-equiv": "Content-Security-Policy", content: CONTENT_POLICY }),
    emptyTag("link", { rel: "icon", href: `${root}icon.svg` }),
    emptyTag("link", { rel: "stylesheet", href: root + STYLE_FILE }),
    tag("title", {}, title),
  ];
  const navigation = tag(
    "nav",
    {},
    link(root || "./", league.name, "home"),
    link(root + GAME_PAGE, "Play", "button"),
    link(root + addressOf({ league: "try" }), "Try mine", "button"),
    link(root + addressOf({ league: "enter" }), "Enter", "button"),
  );
  const body = tag("body", {}, navigation, tag("main", {}, content));
  return `<!doctype html>\n${tag("html", { lang: "en" }, tag("head", {}, common, head), body).source}\n`;
}
