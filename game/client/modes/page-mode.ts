import type { Keep } from "../workbench/keep-button.ts";

/** What differs between a page that runs its own match and a page that has joined a hosted match. */
export interface PageMode {
  openMenu(): void;
  openMods(): void;
  /** Handles a file that is dropped on the window. */
  openFile(file: File): void;
  /** Omitted where the page cannot write to the mods. */
  readonly keep?: Keep;
  /** The tip that ends the HUD's help line. */
  helpTip(): string;
  /** Called once the views are in place. */
  begin(): void;
}
