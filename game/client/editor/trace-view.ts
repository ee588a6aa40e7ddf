/** While the game is paused on a followed rocket, shows beside each line what it computed in that tick. */

import type { TracedFile } from "#runtime";
import { sum } from "../../lab/statistics.ts";
import type { TickTrace } from "../../session/trace.ts";
import { button, renderIfChanged } from "../dom.ts";
import { notifyChange } from "../state/changes.ts";
import { following } from "../state/following.ts";
import { playback } from "../state/playback.ts";
import { rewind } from "../state/rewind.ts";
import { session } from "../state/session.ts";
import type { CodeView } from "./code-view.ts";
import { uriOf } from "./language.ts";
import { monaco } from "./monaco.ts";

const TRACED_FOLDER = ".traced/";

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
  private drawn: { traced: TracedFile; model: monaco.editor.ITextModel; version: number } | undefined;
  private readonly decorations: monaco.editor.IEditorDecorationsCollection;

  constructor(
    private readonly view: CodeView,
    private readonly note: HTMLElement,
  ) {
    this.decorations = view.editor.createDecorationsCollection();
    for (const type of ["arena", "branched"] as const) session.on(type, () => this.branches++);
  }

  private async ask(): Promise<void> {
    const isWanted = playback.isPaused && following.rocket !== 0 && rewind.timeline !== undefined;
    const key = isWanted ? `${this.branches} ${following.rocket} ${session.frame?.tick}` : "";
    if (key === this.asked || this.isAsking) return;
    this.asked = key;
    this.isAsking = isWanted;
    this.trace = isWanted ? await session.runner.trace(following.rocket) : undefined;
    this.isAsking = false;
    if (isWanted) notifyChange();
  }

  /** Shows the text that was traced, read-only. It may be a replay's, another mod's, or from before a save. */
  private showTraced({ file, text, lines }: TracedFile): void {
    const uri = uriOf(TRACED_FOLDER + file);
    const model = monaco.editor.getModel(uri) ?? monaco.editor.createModel("", "typescript", uri);
    model.setValue(text);
    this.view.showReadOnly(model);
    this.view.reveal(lines[0]?.line ?? 1);
    notifyChange();
  }

  private draw(traced: TracedFile | undefined, model: monaco.editor.ITextModel | null): void {
    const { drawn, trace } = this;
    const version = model?.getVersionId() ?? 0;
    if (drawn?.traced === traced && (!drawn || (drawn.model === model && drawn.version === version))) return;
    const totalOps = sum(trace?.files.flatMap(({ lines }) => lines.map(({ ops }) => ops)) ?? []) || 1;
    this.drawn = traced && model ? { traced, model, version } : undefined;
    this.decorations.set(traced && model ? decorationsOf(model, traced, totalOps) : []);
  }

  update(): void {
    void this.ask();
    const { trace, note } = this;
    const isShowingTraced = this.view.editor.getModel()?.uri.path.includes(`/${TRACED_FOLDER}`) === true;
    if (isShowingTraced && !trace) this.view.closeReadOnly();
    const model = this.view.editor.getModel();
    const isShown = ({ file, text }: TracedFile): boolean =>
      [file, TRACED_FOLDER + file].some((path) => uriOf(path).path === model?.uri.path) && text === model?.getValue();
    const traced = trace?.files.find(isShown);
    this.draw(traced, model);
    note.hidden = !trace;
    if (!trace) return;
    const others = trace.files.filter((each) => each !== traced);
    const sentences = [
      `Rocket ${following.rocket} (${trace.mod})`,
      trace.files.length === 0 ? " ran no code in this tick. Step to another." : ".",
      isShowingTraced && " This is the text that it ran, read-only; a tab above shows yours.",
      traced && " Each line has its share of this tick's ops, and its values.",
      !trace.isExact && " They may be off, as the mod depends on module variables or on opsLeft.",
      others.length > 0 && (traced ? " It also ran " : " It ran "),
    ];
    renderIfChanged(note, [sentences, others.map(({ file, text }) => [file, text])], () => [
      ...sentences,
      ...others.map((other) => button(other.file, () => this.showTraced(other), { className: "place" })),
    ]);
  }
}
