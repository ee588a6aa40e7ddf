/** While the game is paused on a followed rocket, shows beside each line what it computed in that tick. */

import type { TracedFile } from "#runtime";
import type { TickTrace } from "../../session/trace.ts";
import { notifyChange } from "../state/changes.ts";
import { following } from "../state/following.ts";
import { playback } from "../state/playback.ts";
import { rewind } from "../state/rewind.ts";
import { session } from "../state/session.ts";
import { monaco } from "./monaco.ts";
import type { OpenFile } from "./open-file.ts";

function decorationsOf(
  model: monaco.editor.ITextModel,
  traced: TracedFile,
  totalOps: number,
): monaco.editor.IModelDeltaDecoration[] {
  const notes = traced.lines.flatMap(({ line, ops, values, runs }): monaco.editor.IModelDeltaDecoration[] => {
    const range = new monaco.Range(line, 1, line, model.getLineMaxColumn(line));
    const note = (content: string, inlineClassName: string): monaco.editor.IModelDeltaDecoration => ({
      range,
      options: { after: { content, inlineClassName, cursorStops: monaco.editor.InjectedTextCursorStops.None } },
    });
    const share = `  ${Math.round((100 * ops) / totalOps)}%${runs > 1 ? ` ×${runs}` : ""}`;
    return [
      note(share, "trace-ops"),
      ...values.map((value) => note(`  ${value}`, /\bNaN\b/.test(value) ? "trace-nan" : "trace-value")),
    ];
  });
  const dimmed = traced.skipped.map(([start, end]) => ({
    range: monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end)),
    options: { inlineClassName: "trace-skipped" },
  }));
  return [...notes, ...dimmed];
}

export class TraceView {
  private trace: TickTrace | undefined;
  private asked = "";
  private isAsking = false;
  private branches = 0;
  private drawn: { trace: TickTrace; file: OpenFile; text: string } | undefined;
  private readonly decorations: monaco.editor.IEditorDecorationsCollection;

  constructor(editor: monaco.editor.ICodeEditor) {
    this.decorations = editor.createDecorationsCollection();
    for (const type of ["arena", "branched"] as const) session.on(type, () => this.branches++);
  }

  private async ask(): Promise<void> {
    const isWanted = playback.isPaused && following.rocket !== 0 && rewind.timeline !== undefined;
    const key = isWanted ? `${this.branches} ${following.rocket} ${session.frame?.tick}` : "";
    if (key === this.asked || this.isAsking) return;
    this.asked = key;
    this.isAsking = isWanted;
    this.trace = isWanted ? await session.runner.trace() : undefined;
    this.isAsking = false;
    if (isWanted) notifyChange();
  }

  /** Returns a sentence about the trace, or undefined if there is none. */
  update(file: OpenFile | undefined): string | undefined {
    void this.ask();
    const { trace, drawn } = this;
    const traced = trace?.files.find((each) => each.file === file?.name.file);
    const isCurrent = trace && file && traced?.text === file.text;
    if (!isCurrent || drawn?.trace !== trace || drawn.file !== file || drawn.text !== file.text) {
      const totalOps = trace?.files.flatMap(({ lines }) => lines).reduce((sum, { ops }) => sum + ops, 0) || 1;
      if (isCurrent || drawn) this.decorations.set(isCurrent ? decorationsOf(file.model, traced, totalOps) : []);
      this.drawn = isCurrent ? { trace, file, text: file.text } : undefined;
    }
    if (!trace) return undefined;
    const subject = `Rocket ${following.rocket} (${trace.mod})`;
    if (trace.files.length === 0) return `${subject} ran no code in this tick. Step to another.`;
    if (!traced) return `${subject} ran ${trace.files.map((each) => each.file).join(" and ")} in this tick.`;
    if (!isCurrent) return `${subject} flew another version of this file, so its values are hidden.`;
    const doubt = trace.isExact ? "" : " They may be off: the mod depends on module variables or on opsLeft.";
    return `${subject}: each line has its share of this tick's ops, and its values.${doubt}`;
  }
}
