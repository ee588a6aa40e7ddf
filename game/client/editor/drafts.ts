/**
 * Keeps unsaved text in localStorage, on every keystroke, so that it survives a reload or a crash. Each page writes
 * under keys of its own, so two tabs never overwrite each other's text.
 */

import * as v from "valibot";
import { makeReactive } from "../state/reactive.ts";

const PREFIX = "rocketthink draft ";

const draftSchema = v.object({
  format: v.literal(1),
  /** The path of the site, since the sites of one host share storage. */
  site: v.string(),
  mod: v.string(),
  path: v.string(),
  /** The file's text when the edit began, or null if there was no file. */
  base: v.nullable(v.string()),
  text: v.string(),
  /** In milliseconds since 1970. */
  time: v.number(),
  page: v.string(),
});

export type Draft = v.InferOutput<typeof draftSchema>;

const storedDraft = v.pipe(v.string(), v.parseJson(), draftSchema);

export class Drafts {
  /** False if the last draft could not be stored. */
  isWorking = true;
  private readonly page = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** The page that this tab showed before it was reloaded. */
  private readonly earlierPage: string | null | undefined;

  constructor(
    private readonly site: string,
    private readonly storages: Pick<Window, "localStorage" | "sessionStorage">,
  ) {
    makeReactive(this, "isWorking");
    this.earlierPage = this.attempt(({ sessionStorage }) => sessionStorage.getItem(PREFIX));
    this.attempt(({ sessionStorage }) => sessionStorage.setItem(PREFIX, this.page));
  }

  /** Merely naming a storage throws if the browser denies it. */
  private attempt<Result>(use: (storages: Drafts["storages"]) => Result): Result | undefined {
    try {
      return use(this.storages);
    } catch {
      this.isWorking = false;
      return undefined;
    }
  }

  private keyOf({ page, mod, path }: Pick<Draft, "page" | "mod" | "path">): string {
    return PREFIX + JSON.stringify([page, mod, path]);
  }

  /** This site's drafts, with the one to restore first: this tab's own, or else the newest. */
  list(): Draft[] {
    const entries = this.attempt(({ localStorage }) => Object.entries(localStorage)) ?? [];
    const isOwn = ({ page }: Draft): number => Number(page === this.earlierPage);
    return entries
      .flatMap(([key, value]) => {
        const parsed = v.safeParse(storedDraft, key.startsWith(PREFIX) && value);
        return parsed.success && parsed.output.site === this.site ? parsed.output : [];
      })
      .sort((a, b) => isOwn(b) - isOwn(a) || b.time - a.time);
  }

  put(mod: string, path: string, base: string | null, text: string): void {
    const draft: Draft = { format: 1, site: this.site, mod, path, base, text, time: Date.now(), page: this.page };
    this.isWorking = true;
    this.attempt(({ localStorage }) => localStorage.setItem(this.keyOf(draft), JSON.stringify(draft)));
  }

  /**
   * Forgets this page's draft of a file.
   * @param restored The text that the page restored. Other pages' drafts go too if they still have just that text.
   */
  drop(mod: string, path: string, restored: string | undefined): void {
    const same = restored === undefined ? [] : this.list().filter((draft) => draft.text === restored);
    const pages = [this.page, ...same.map(({ page }) => page)];
    for (const page of pages)
      this.attempt(({ localStorage }) => localStorage.removeItem(this.keyOf({ page, mod, path })));
  }
}
