/** The place of the editor in the page. It loads the editor on first use, and moves the keyboard in and out of it. */

import { signal, useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "#runtime";
import { code, SWITCH_KEY } from "../state/code.ts";
import { notice } from "../state/notice.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import type { Tab } from "../state/tab-state.ts";
import { topDialog } from "../ui/dialog.tsx";
import { useWindowEvent } from "../ui/hooks.ts";
import type { Editor, EditorParts } from "./editor.ts";

/** The editor's width, as a share of what it and the arena have together. */
const SHARE = { min: 0.25, max: 0.75 };

const loaded = signal<{ readonly editor: Editor; readonly panel: VNode } | undefined>(undefined);
let isLoading = false;

export const loadedEditor = (): Editor | undefined => loaded.value?.editor;

async function load(parts: EditorParts): Promise<void> {
  if (isLoading) return;
  isLoading = true;
  try {
    const { Editor, EditorPanel } = await import("./panel.tsx");
    const editor = new Editor(parts);
    loaded.value = { editor, panel: <EditorPanel editor={editor} /> };
  } catch {
    code.close();
    notice.fail("edit", "The editor could not be downloaded. Check your connection, and reload the page.");
  }
  isLoading = false;
}

/** Opens the editor as it was before the page was reloaded, and keeps its place for the next reload. */
export function restoreEditor(tab: Tab): void {
  const { editor: before } = tab.before;
  if (before) code.open({ ...before, isRestored: true });
  tab.track("editor", () => {
    // Until the editor has shown a file, it is still on its way to the earlier place.
    const place = loadedEditor()?.view.place;
    return code.isOpen ? { ...(place ?? before), hasFocus: code.hasFocus } : undefined;
  });
}

function useEditorKeys(): void {
  // A key that is still down from the game would repeat into the code.
  const pressedInGame = useRef(new Set<string>()).current;
  useWindowEvent("keydown", (event) => {
    if (!code.hasFocus) pressedInGame.add(event.code);
    else if (!event.repeat) pressedInGame.delete(event.code);
    else if (pressedInGame.has(event.code)) {
      event.preventDefault();
      event.stopPropagation();
    }
  });
  useWindowEvent("keydown", (event) => {
    if (event.code !== SWITCH_KEY || event.altKey || event.ctrlKey || event.metaKey || topDialog()) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (code.hasFocus) (document.activeElement as HTMLElement).blur();
    else code.open();
  });
}

function Splitter(): VNode {
  return (
    <div
      id="splitter"
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const panel = currentTarget.nextElementSibling;
        if (!panel || !currentTarget.hasPointerCapture(pointerId)) return;
        const share = 1 - clientX / panel.getBoundingClientRect().right;
        settings.update(() => ({ editorShare: clamp(share, SHARE.min, SHARE.max) }));
      }}
    />
  );
}

export function CodePanel({ parts }: { parts: EditorParts }): VNode {
  const panel = useRef<HTMLElement>(null);
  const { isOpen, wanted } = code;
  const editor = loadedEditor();
  // A restored place waits for the mods, or the editor would leave it for whichever mod is then selected.
  const isWaiting = useComputed(() => code.wanted?.isRestored === true && session.mods.length === 0).value;
  useEditorKeys();
  // This runs once the panel is in view, since a hidden element cannot take the focus.
  useLayoutEffect(() => {
    if (!isOpen || !wanted) return;
    if (!editor) {
      if (wanted.hasFocus !== false) panel.current?.focus();
      void load(parts);
    } else if (!isWaiting) {
      editor.goTo(wanted.isRestored ? { ...wanted, hasFocus: code.hasFocus } : wanted);
      code.wanted = undefined;
    }
  }, [isOpen, wanted, editor, isWaiting]);
  const share = clamp(settings.current.editorShare, SHARE.min, SHARE.max);
  return (
    <>
      {isOpen && <Splitter />}
      {/* The arena's `flex-grow` is 1. */}
      <aside
        id="editor"
        ref={panel}
        aria-label="Editor"
        tabIndex={-1}
        hidden={!isOpen}
        style={{ flexGrow: share / (1 - share) }}
      >
        {loaded.value?.panel ?? <p class="quiet">Loading the editor…</p>}
      </aside>
    </>
  );
}
