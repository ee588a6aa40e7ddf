/** The scoreboard and the kill feed. */

import type { Arena, Frame } from "../../session/frame.ts";
import { scoreRows } from "../../session/scores.ts";
import { dimText, element, paragraph, setChildren, strong, tableRow } from "../dom.ts";
import { cssColor, PALETTE, seatColors } from "../scene/palette.ts";
import { session } from "../state/session.ts";
import { rosterList } from "./roster.ts";

const FEED = { lines: 5, ticks: 600 };

function nameTag(arena: Arena, seat: number, name = arena.seats[seat]?.name): HTMLElement {
  const tag = strong(name);
  tag.style.color = cssColor(seatColors(arena)[seat] ?? PALETTE.white);
  return tag;
}

export function scoreTable(arena: Arena, frame: Frame): HTMLElement {
  const rows = scoreRows(arena, frame).map(({ seat, name, frags, deaths }) => {
    const isTotal = seat === undefined;
    return tableRow(
      "td",
      [isTotal ? name : nameTag(arena, seat, name), String(frags), String(deaths)],
      isTotal ? "total" : "",
    );
  });
  return element("table", {}, tableRow("th", ["Player", "Frags", "Deaths"]), ...rows);
}

/** Returns a function that updates the scoreboard, to be called on every frame. */
export function showScoreboard(board: HTMLElement, isWanted: () => boolean): () => void {
  return () => {
    board.hidden = !isWanted();
    if (!board.hidden && session.arena && session.frame)
      setChildren(board, scoreTable(session.arena, session.frame), rosterList(session.roster));
  };
}

export function showKillFeed(feed: HTMLElement): void {
  let lines: { tick: number; line: HTMLElement }[] = [];
  const show = (next: typeof lines): void => {
    lines = next.slice(-FEED.lines);
    setChildren(feed, ...lines.map(({ line }) => line));
  };
  session.on("arena", () => show([]));
  session.on("seeked", ({ tick }) => show(lines.filter((shown) => shown.tick < tick)));
  let lastTick = -1;
  session.on("frame", ({ frame: { effects, tick } }) => {
    const { arena } = session;
    if (!arena || tick === lastTick) return;
    lastTick = tick;
    for (const effect of effects) {
      if (effect.type !== "kill") continue;
      const verb = dimText(effect.by === effect.seat ? ` fell to their own ${effect.mod}` : ` got `);
      const rest = effect.by === effect.seat ? [] : [nameTag(arena, effect.seat), dimText(" with "), effect.mod];
      show([...lines, { tick, line: paragraph(nameTag(arena, effect.by), verb, ...rest) }]);
    }
    if (tick - (lines[0]?.tick ?? tick) > FEED.ticks) show(lines.slice(1));
  });
}
