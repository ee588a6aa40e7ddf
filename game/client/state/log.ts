import type { LogLine } from "#runtime";
import { toTicks } from "../../sim/rules.ts";
import { makeReactive } from "./reactive.ts";
import { rewind } from "./rewind.ts";
import { session } from "./session.ts";

/** The limit applies to each mod separately, so that a mod that logs a lot cannot push out another mod's lines. */
export const MAX_LOG_LINES = 200;

export interface LogEntry {
  readonly line: LogLine;
  readonly order: number;
  /** Which match the line is from. A range starts another with each trial. */
  readonly match: number;
  count: number;
}

/** What the mods have logged. */
class LogStore {
  /** The lines to show, oldest first. A line is left out while the timeline is rewound to before it. */
  entries: readonly LogEntry[] = [];
  /** The number of the match that is being shown. */
  match = 0;
  private readonly byMod = new Map<string, LogEntry[]>();
  private written = 0;
  private isStale = false;

  constructor() {
    makeReactive(this, "entries", "match");
    session.on("arena", () => this.match++);
    session.on("logs", ({ lines }) => {
      for (const line of lines) this.add(line);
    });
    session.on("branched", ({ tick }) => {
      for (const [mod, list] of this.byMod) this.byMod.set(mod, this.before(tick, list));
      this.isStale = true;
    });
    // Lines can come a hundred times a second, so they are shown at the slower pace of the mods' reports.
    session.on("mods", () => (this.isStale || rewind.timeline?.isRewound) && this.publish());
  }

  private add(line: LogLine): void {
    const { match } = this;
    const list = this.byMod.get(line.mod) ?? [];
    const last = list.at(-1);
    this.byMod.set(line.mod, list);
    this.isStale = true;
    if (last?.match === match && last.line.text === line.text && last.line.level === line.level) last.count++;
    else if (list.push({ line, order: this.written++, match, count: 1 }) > MAX_LOG_LINES) list.shift();
  }

  private before(tick: number, entries: readonly LogEntry[]): LogEntry[] {
    return entries.filter(({ match, line }) => match !== this.match || toTicks(line.time) < tick);
  }

  private publish(): void {
    const isRewound = rewind.timeline?.isRewound === true;
    const all = [...this.byMod.values()].flat().sort((a, b) => a.order - b.order);
    this.entries = isRewound ? this.before(session.frame?.tick ?? 0, all) : all;
    // The lines that are left out have to come back once the timeline is no longer rewound.
    this.isStale = isRewound;
  }

  clear(): void {
    this.byMod.clear();
    this.publish();
  }
}

export const log = new LogStore();
