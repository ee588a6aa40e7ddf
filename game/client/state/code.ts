import { batch } from "@preact/signals";
import { makeReactive } from "./reactive.ts";

/** Moves the keyboard between the editor and the game. It cannot be rebound, since most keys are needed for typing. */
export const SWITCH_KEY = "F4";

export interface CodePlace {
  readonly mod?: string | undefined;
  /** A path from the mods folder. */
  readonly file?: string | null | undefined;
  readonly line?: number | null | undefined;
  readonly column?: number | undefined;
  readonly scrollTop?: number | undefined;
  /** Set for the place that the editor had before a reload. Going there does not change which mod is selected. */
  readonly isRestored?: boolean;
  /** Set if the editor is to show the mod's versions, and not its code. */
  readonly isForVersions?: boolean;
  /** Whether the editor takes the keyboard. By default it does. */
  readonly hasFocus?: boolean;
}

/** Whether the editor is open, and where it has been asked to go. */
class CodeStore {
  isOpen = false;
  /** Cleared by the editor once it has gone there. */
  wanted: CodePlace | undefined;

  constructor() {
    makeReactive(this, "isOpen", "wanted");
  }

  get hasFocus(): boolean {
    return this.isOpen && Boolean(document.activeElement?.closest("#editor"));
  }

  open(place: CodePlace = {}): void {
    batch(() => {
      this.isOpen = true;
      this.wanted = place;
    });
  }

  close(): void {
    this.isOpen = false;
  }
}

export const code = new CodeStore();
