/** Marks each fault on its line, with its message at the line's end. */

import type { Fault } from "#runtime";
import { session } from "../state/session.ts";
import { monaco } from "./monaco.ts";
import type { OpenFile } from "./open-file.ts";

const MAX_INLINE_LENGTH = 120;

const marked = new WeakMap<OpenFile, { key: string; decorations: string[] }>();

export const faultsIn = ({ name }: OpenFile): Fault[] =>
  session.mods.flatMap(({ faults }) => faults.filter(({ file }) => file === name.file));

/** Marks move with the text as it is edited, so they are placed again only when the faults or the saved text change. */
export function markFaults(file: OpenFile): void {
  const { model } = file;
  const faults = [...new Map(faultsIn(file).map((fault) => [fault.line, fault])).values()];
  const key = JSON.stringify([faults.map(({ line, message }) => [line, message]), faults.length > 0 && file.stored]);
  const { key: before, decorations = [] } = marked.get(file) ?? {};
  if (key === before) return;
  const markers = faults.map(({ line, message, hook }): monaco.editor.IMarkerData => {
    const number = Math.min(line ?? 1, model.getLineCount());
    return {
      severity: monaco.MarkerSeverity.Error,
      source: hook ? `fault in ${hook}` : "fault",
      message,
      startLineNumber: number,
      endLineNumber: number,
      startColumn: model.getLineFirstNonWhitespaceColumn(number) || 1,
      endColumn: model.getLineMaxColumn(number),
    };
  });
  monaco.editor.setModelMarkers(model, "faults", markers);
  const lines = markers.flatMap((range): monaco.editor.IModelDeltaDecoration[] => {
    const content = `  ${range.message.replace(/\s+/g, " ").slice(0, MAX_INLINE_LENGTH)}`;
    return [
      { range, options: { isWholeLine: true, className: "fault-line" } },
      { range, options: { after: { content, inlineClassName: "fault-message" } } },
    ];
  });
  marked.set(file, { key, decorations: model.deltaDecorations(decorations, lines) });
}
