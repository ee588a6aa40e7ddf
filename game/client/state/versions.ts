import { batch } from "@preact/signals";
import { code } from "./code.ts";
import { makeReactive } from "./reactive.ts";

/** What the editor's Versions view shows, and a signal for whoever else lists versions. */
class VersionsStore {
  /** Goes up whenever a list of versions may have changed by a naming or a restoring. */
  changes = 0;
  /** Undefined while the editor shows the code. With no number, the view chooses the version before the current one. */
  shown: { readonly id: string; readonly number?: number | undefined } | undefined;

  constructor() {
    makeReactive(this, "changes", "shown");
  }

  /** Opens the editor on a mod's versions, with the difference between this one and the current text. */
  show(id: string, number?: number): void {
    batch(() => {
      this.shown = { id, number };
      code.open({ mod: id, isForVersions: true });
    });
  }

  close(): void {
    this.shown = undefined;
  }
}

export const versions = new VersionsStore();
