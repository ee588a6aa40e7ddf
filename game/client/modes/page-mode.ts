/** What differs between a page that runs its own match and one that has joined a hosted one. */
export interface PageMode {
  openMenu(): void;
  openMods(): void;
  /** For a file that is dropped on the window. */
  openFile(file: File): void;
  /** The end of the help line. */
  advice(): string;
  /** Called once the sim has the player's settings, so that no mod that is turned off is ever loaded. */
  begin?(): void;
}
