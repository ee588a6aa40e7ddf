import type { ComponentChildren } from "preact";
import type { EditorParts } from "../editor/editor.ts";
import type { HudParts } from "../hud/hud.tsx";
import type { WorkbenchParts } from "../workbench/workbench.tsx";

/** What differs between a page that runs its own match and a page that has joined a hosted match. */
export interface PageMode extends HudParts, EditorParts, WorkbenchParts {
  /** Handles a file that is dropped on the window. */
  openFile(file: File): void;
  /** Handles text that has a shared link in it. */
  openLink(text: string): void;
  readonly belowArena?: ComponentChildren;
  /** What is shown beside the arena while `layout.isDemonstration`. */
  readonly demonstration?: ComponentChildren;
  /** Called once the page has been rendered. */
  begin(): void;
}
