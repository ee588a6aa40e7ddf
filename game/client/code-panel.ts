/** The place of the editor in the page. It loads the editor on first use, and moves the keyboard in and out of it. */

import { clamp } from "#runtime";
import { topDialog } from "./dialogs.ts";
import { hint, setChildren } from "./dom.ts";
import type { EditorPanel } from "./editor/panel.ts";
import type { PageMode } from "./modes/page-mode.ts";
import { onChange } from "./state/changes.ts";
import { code, SWITCH_KEY } from "./state/code.ts";
import { notice } from "./state/notice.ts";
import { settings } from "./state/settings.ts";

/** The editor's width, as a share of what it and the arena have together. */
const SHARE = { min: 0.25, max: 0.75 };

/** The arena's `flex-grow` is 1. */
const growthOf = (share: number): number => share / (1 - share);

function makeResizable(handle: HTMLElement, panel: HTMLElement): void {
  handle.onpointerdown = (event): void => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = ({ pointerId, clientX }): void => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const share = 1 - clientX / panel.getBoundingClientRect().right;
    settings.update(() => ({ editorShare: clamp(share, SHARE.min, SHARE.max) }));
  };
}

/** A key that is still down from the game would repeat into the code. */
function ignoreKeysHeldFromGame(): void {
  const pressedInGame = new Set<string>();
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!code.hasFocus) pressedInGame.add(event.code);
    else if (!event.repeat) pressedInGame.delete(event.code);
    else if (pressedInGame.has(event.code)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  window.addEventListener("keydown", onKeyDown, { capture: true });
}

/** Returns a function that gives the editor, once it has loaded. */
export function showCodePanel(panel: HTMLElement, handle: HTMLElement, mode: PageMode): () => EditorPanel | undefined {
  let editor: EditorPanel | undefined;
  let isLoading = false;
  const load = async (): Promise<void> => {
    isLoading = true;
    setChildren(panel, hint("Loading the editor…"));
    panel.focus();
    try {
      editor = new (await import("./editor/panel.ts")).EditorPanel(panel, mode);
    } catch {
      code.close();
      notice.show("bad", "The editor could not be downloaded. Check your connection, and reload the page.");
    }
    isLoading = false;
    update();
  };
  const update = (): void => {
    panel.hidden = handle.hidden = !code.isOpen;
    panel.style.flexGrow = String(growthOf(clamp(settings.current.editorShare, SHARE.min, SHARE.max)));
    const { wanted } = code;
    if (!code.isOpen || !wanted || isLoading) return;
    if (!editor) return void load();
    code.wanted = undefined;
    editor.goTo(wanted);
  };
  onChange(update);
  makeResizable(handle, panel);

  ignoreKeysHeldFromGame();

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.code !== SWITCH_KEY || event.altKey || event.ctrlKey || event.metaKey || topDialog()) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (code.hasFocus) (document.activeElement as HTMLElement).blur();
    else code.open();
  };
  window.addEventListener("keydown", onKeyDown, { capture: true });
  return () => editor;
}
