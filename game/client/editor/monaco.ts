/** Monaco, with only the languages that a mod's files are in. */

import * as monaco from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker.js?worker";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/markdown/register";
import "monaco-editor/languages/definitions/typescript/register";
import JsonWorker from "monaco-editor/languages/features/json/json.worker.js?worker";
import TypeScriptWorker from "monaco-editor/languages/features/typescript/ts.worker.js?worker";

const WORKERS: Record<string, new () => Worker> = { typescript: TypeScriptWorker, json: JsonWorker };

// Left to itself, Monaco would start a worker from a blob, which the page's content policy forbids.
self.MonacoEnvironment = { getWorker: (_id, label) => new (WORKERS[label] ?? EditorWorker)() };

/** The language of code that is coloured as TypeScript is, and is not checked as one of the mod's files. */
export const UNCHECKED_CODE = "unchecked-code";

monaco.languages.register({ id: UNCHECKED_CODE });
monaco.languages.registerTokensProviderFactory(UNCHECKED_CODE, {
  create: async () => (await import("monaco-editor/languages/definitions/typescript/typescript")).language,
});

monaco.editor.defineTheme("rocketthink", {
  base: "vs-dark",
  inherit: true,
  rules: [{ token: "comment", foreground: "8e9cba" }],
  colors: {
    "editor.background": "#0b111d",
    "editor.lineHighlightBorder": "#1c2740",
    "editorLineNumber.foreground": "#56648a",
    "editorWidget.background": "#111827",
    "editorWidget.border": "#2a3550",
    "diffEditor.insertedLineBackground": "#7ee7c018",
    "diffEditor.insertedTextBackground": "#7ee7c030",
    "diffEditor.removedLineBackground": "#ff8a8018",
    "diffEditor.removedTextBackground": "#ff8a8038",
    "diffEditor.unchangedRegionBackground": "#111827",
    "diffEditor.unchangedRegionForeground": "#8e9cba",
  },
});

export const EDITOR_OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  theme: "rocketthink",
  automaticLayout: true,
  fixedOverflowWidgets: true,
  fontFamily: getComputedStyle(document.body).getPropertyValue("--mono"),
  fontSize: 13,
  lineNumbersMinChars: 3,
  minimap: { enabled: false },
  padding: { top: 6 },
  scrollBeyondLastLine: false,
  stickyScroll: { enabled: false },
  tabSize: 2,
  unusualLineTerminators: "off",
  wordWrap: "on",
  wrappingIndent: "indent",
};

export { monaco };
