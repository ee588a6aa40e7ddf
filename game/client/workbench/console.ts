/** The console, which can be filtered by mod. Current faults are pinned at the top, and logs scroll below them. */

import type { Fault, LogLine } from "#runtime";
import { toTicks } from "../../sim/rules.ts";
import { button, type Child, dimText, div, element, h2, renderIfChanged, setChildren, span } from "../dom.ts";
import { faultLink } from "../hud/fault-link.ts";
import { onChange } from "../state/changes.ts";
import { notice } from "../state/notice.ts";
import { rewind } from "../state/rewind.ts";
import { session } from "../state/session.ts";

/** The limit applies to each mod separately, so that a mod that logs a lot cannot push out another mod's lines. */
const MAX_LINES = 200;
const ALL_MODS = "";

interface Entry {
  readonly line: LogLine;
  readonly order: number;
  /** Which match the line is from. A range starts another with each trial. */
  readonly match: number;
  count: number;
}

export function showConsole(section: HTMLElement): void {
  const entries = new Map<string, Entry[]>();
  let written = 0;
  let match = 0;
  let isStale = false;
  const faultList = div("faults");
  const lineList = element("div", { className: "lines", role: "log" });
  const filter = element("select", { ariaLabel: "Show which mod" });
  const isShown = (mod: string): boolean => filter.value === ALL_MODS || filter.value === mod;

  const row = (level: string, time: number, mod: string, count: number, ...text: Child[]): HTMLElement =>
    element(
      "div",
      { className: level },
      dimText(`${time.toFixed(2)} ${mod} `),
      ...text,
      count > 1 && span("tag", `×${count}`),
    );

  /** A line is hidden while the timeline is rewound to before it. */
  const isPast = ({ line, match: own }: Entry): boolean =>
    own !== match || !rewind.timeline?.isRewound || toTicks(line.time) < (session.frame?.tick ?? 0);
  const rowOf = ({ line, count, match: own }: Entry): HTMLElement => {
    const node = row(line.level, line.time, line.mod, count, line.text);
    // The list is drawn again several times a second, which would lose a click between its two halves.
    node.onpointerdown = (): void => {
      if (!rewind.timeline) return;
      if (own !== match) notice.show("good", "That line is from another match or trial.");
      else if (!rewind.goToTime(line.time)) notice.show("good", "The timeline does not reach back to that line.");
    };
    node.classList.toggle("earlier", own !== match);
    return node;
  };
  const faultRowOf = (fault: Fault): HTMLElement => {
    const node = row("error", fault.time, fault.mod, fault.count, faultLink(fault), ` ${fault.message}`);
    if (fault.hook) node.onpointerdown = (): unknown => rewind.goToTime(fault.time);
    return node;
  };

  const drawLines = (): void => {
    isStale = false;
    const wasAtEnd = lineList.scrollHeight - lineList.scrollTop - lineList.clientHeight < 20;
    const shown = [...entries]
      .flatMap(([mod, list]) => (isShown(mod) ? list.filter(isPast) : []))
      .sort((a, b) => a.order - b.order);
    setChildren(lineList, ...shown.slice(-MAX_LINES).map(rowOf));
    if (wasAtEnd) lineList.scrollTop = lineList.scrollHeight;
  };
  const update = (): void => {
    const { mods } = session;
    const ids = mods.map(({ id }) => id);
    const chosen = filter.value;
    renderIfChanged(filter, ids, () => [
      new Option("All mods", ALL_MODS),
      ...ids.map((id) => new Option(id, id, false, id === chosen)),
    ]);
    const faults = mods.flatMap((mod) => (isShown(mod.id) ? mod.faults : [])).slice(0, MAX_LINES);
    renderIfChanged(faultList, faults, () => faults.map(faultRowOf));
    if (isStale) drawLines();
  };

  filter.onchange = (): void => {
    filter.blur();
    isStale = true;
    update();
  };
  const clear = button("Clear", () => {
    entries.clear();
    drawLines();
  });
  setChildren(section, h2("Console", filter, clear), faultList, lineList);
  // Lines can come a hundred times a second, so they are drawn at the slower pace of the mods' reports.
  onChange(update);
  session.on("arena", () => {
    match++;
    isStale = true;
  });
  let wasRewound = false;
  session.on("timeline", ({ timeline: { isRewound } }) => {
    isStale ||= isRewound || wasRewound;
    wasRewound = isRewound;
  });
  session.on("branched", ({ tick }) => {
    for (const [mod, list] of entries)
      entries.set(
        mod,
        list.filter((entry) => entry.match !== match || toTicks(entry.line.time) < tick),
      );
  });
  session.on("logs", ({ lines }) => {
    isStale = true;
    for (const line of lines) {
      const list = entries.get(line.mod) ?? [];
      entries.set(line.mod, list);
      const last = list.at(-1);
      if (last?.match === match && last.line.text === line.text && last.line.level === line.level) last.count++;
      else if (list.push({ line, order: written++, match, count: 1 }) > MAX_LINES) list.shift();
    }
  });
}
