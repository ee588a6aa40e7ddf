/** Monaco's read-only difference between one file of a version and its current text. */

import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Adopted } from "../ui/controls.tsx";
import { languageOf } from "./language.ts";
import { EDITOR_OPTIONS, monaco, UNCHECKED_CODE } from "./monaco.ts";

/** It is never disposed of, for the reason that `conflict-dialog.tsx` gives. */
let diffEditor: monaco.editor.IStandaloneDiffEditor | undefined;
const container = Object.assign(document.createElement("div"), { className: "monaco-component" });

export function VersionDiff({ path, old, now }: { path: string; old: string; now: string }): VNode {
  useLayoutEffect(() => {
    const language = ["typescript", "json"].includes(languageOf(path)) ? UNCHECKED_CODE : languageOf(path);
    const original = monaco.editor.createModel(old, language);
    const modified = monaco.editor.createModel(now, language);
    diffEditor ??= monaco.editor.createDiffEditor(container, {
      ...EDITOR_OPTIONS,
      readOnly: true,
      renderSideBySide: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
      ignoreTrimWhitespace: false,
      glyphMargin: false,
      folding: false,
    });
    const editor = diffEditor;
    const viewModel = editor.createViewModel({ original, modified });
    editor.updateOptions({ hideUnchangedRegions: { enabled: old !== now } });
    editor.setModel(viewModel);
    return (): void => {
      editor.setModel(null);
      for (const owned of [viewModel, original, modified]) owned.dispose();
    };
  }, [path, old, now]);
  return <Adopted class="code" element={container} />;
}
