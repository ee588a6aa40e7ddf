import { LEAGUE_META, SITE_META } from "../../server/api.ts";
import { makeReactive } from "./reactive.ts";

/** Whether the page is an exported site, which has no server to keep anything for it. */
export const IS_SITE = document.querySelector(`meta[name="${SITE_META}"]`) !== null;

/** Whether the site is a league's. */
export const IS_LEAGUE = document.querySelector(`meta[name="${LEAGUE_META}"]`) !== null;

/** Sites that share an origin share its storage, so what a site stores is keyed by its path. */
export const SITE_PATH = new URL(".", location.href).pathname;

/** How safe the visitor's mods are on an exported site. */
class StorageStore {
  /** What to tell the visitor while the browser cannot keep their mods. */
  problem: string | undefined;
  /** The ids of the mods that the visitor has written or changed, which only the browser holds. */
  authored: readonly string[] = [];
  /** Whether the browser has agreed not to clear the site's storage of its own accord. */
  isPersistent = false;
  private hasAsked = false;

  constructor() {
    makeReactive(this, "problem", "authored", "isPersistent");
    // There is no `navigator.storage` over plain HTTP.
    if (IS_SITE) this.takeAnswer(navigator.storage?.persisted?.());
  }

  private takeAnswer(answer: Promise<boolean> | undefined): void {
    const take = (isPersistent: boolean): void => {
      this.isPersistent = isPersistent;
    };
    answer?.then(take, () => take(false));
  }

  /** Firefox puts the question to the visitor, so it is asked once, and only when they have something to lose. */
  askToPersist(): void {
    if (!this.hasAsked && !this.isPersistent) this.takeAnswer(navigator.storage?.persist?.());
    this.hasAsked = true;
  }

  update(authored: readonly string[], problem: string | undefined): void {
    [this.authored, this.problem] = [authored, problem];
  }

  /** Says that only the browser holds the work on these mods. */
  describeRisk(ids: readonly string[]): string {
    const risk = this.isPersistent ? "and goes if you clear its data" : "which may clear it without asking";
    return `Your work on ${ids.join(", ")} is saved only in this browser, ${risk}.`;
  }
}

export const storage = new StorageStore();
