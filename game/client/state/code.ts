import { notifyChange } from "./changes.ts";

/** Moves the keyboard between the editor and the game. It cannot be rebound, since most keys are needed for typing. */
export const SWITCH_KEY = "F4";

export interface CodePlace {
  readonly mod?: string | undefined;
  /** A path from the mods folder. */
  readonly file?: string | null;
  readonly line?: number | null;
}

/** Whether the editor is open, and where it has been asked to go. */
class CodeStore {
  isOpen = false;
  /** Cleared by the editor once it has gone there. */
  wanted: CodePlace | undefined;

  get hasFocus(): boolean {
    return this.isOpen && Boolean(document.activeElement?.closest("#editor"));
  }

  open(place: CodePlace = {}): void {
    this.isOpen = true;
    this.wanted = place;
    notifyChange();
  }

  close(): void {
    this.isOpen = false;
    notifyChange();
  }
}

export const code = new CodeStore();
