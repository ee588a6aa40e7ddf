import type { PackService } from "../../store/pack-service.ts";
import type { SourceService } from "../../store/source-service.ts";
import type { Keep } from "../workbench/keep-button.ts";

/** What differs between a page that runs its own match and a page that has joined a hosted match. */
export interface PageMode {
  readonly sources: SourceService;
  readonly exportPack: PackService["export"];
  /** The address of this game if it is an exported site, which a friend can open too. */
  readonly siteAddress?: string | undefined;
  openMenu(): void;
  openMods(): void;
  /** Handles a file that is dropped on the window. */
  openFile(file: File): void;
  /** Handles text that has a shared link in it. */
  openLink(text: string): void;
  /** Omitted where the page cannot write to the mods. */
  readonly keep?: Keep;
  /** The tip that ends the HUD's help line. */
  helpTip(): string;
  /** Called once the views are in place. */
  begin(): void;
}
