/** What a tab was showing, kept in sessionStorage so that a reload returns to it. */

import * as v from "valibot";
import { RULESET_NAMES } from "../../sim/rules.ts";

const KEY = "rocketthink tab";

const tabSchema = v.object({
  format: v.literal(1),
  /** The sites of one host share storage. */
  site: v.string(),
  range: v.optional(
    v.object({
      name: v.string(),
      ruleset: v.picklist(RULESET_NAMES),
      isChallenge: v.boolean(),
      mod: v.optional(v.string()),
      heldSeed: v.optional(v.number()),
      /** The scenario's text, if it came from a file that was dropped on the page. */
      text: v.optional(v.string()),
    }),
  ),
  /** A fight that a button began, such as a pilot's against `sparring`. */
  fight: v.optional(v.object({ fighters: v.array(v.string()), isSparring: v.boolean() })),
  editor: v.optional(
    v.object({
      hasFocus: v.boolean(),
      mod: v.optional(v.string()),
      file: v.optional(v.string()),
      line: v.optional(v.number()),
      column: v.optional(v.number()),
      scrollTop: v.optional(v.number()),
    }),
  ),
});

export type TabState = v.InferOutput<typeof tabSchema>;
type Parts = Pick<TabState, "range" | "fight" | "editor">;

export function parseTabState(json: string | null, site: string): Parts {
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), tabSchema), json);
  return success && output.site === site ? output : {};
}

export class Tab {
  /** What the tab showed before, if the page has been reloaded or returned to. A new visit starts afresh. */
  readonly before: Parts = {};
  private readonly readers = new Map<keyof Parts, () => unknown>();

  constructor(private readonly site: string) {
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    try {
      if (navigation?.type !== "navigate") this.before = parseTabState(sessionStorage.getItem(KEY), site);
    } catch {
      // The browser denies storage to the page.
    }
    // A hidden tab may be discarded with no further event, and WebKit reloads a page without hiding it.
    document.addEventListener("visibilitychange", () => this.store());
    window.addEventListener("pagehide", () => this.store());
  }

  /** Until a part has a reader it keeps its earlier value, so that a second reload does not lose the part. */
  track<Part extends keyof Parts>(part: Part, read: () => Parts[Part]): void {
    this.readers.set(part, read);
  }

  private store(): void {
    const parts = Object.fromEntries([...this.readers].map(([part, read]) => [part, read()]));
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ ...this.before, ...parts, format: 1, site: this.site }));
    } catch {
      // The storage is full or denied, so a reload starts afresh.
    }
  }
}
