/** While the game is paused on a followed rocket or pilot, shows beside each line what it computed in that tick. */

import { computed, effect, signal, untracked } from "@preact/signals";
import type { VNode } from "preact";
import type { TracedFile } from "#runtime";
import { sum } from "../../lab/statistics.ts";
import type { TickTrace } from "../../session/trace.ts";
import { code } from "../state/code.ts";
import { following, nameOfFollowed } from "../state/following.ts";
import { playback } from "../state/playback.ts";
import { rewind } from "../state/rewind.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import type { CodeView } from "./code-view.ts";
import { uriOf } from "./language.ts";
import { monaco } from "./monaco.ts";

const TRACED_FOLDER = ".traced/";
const MAX_TICKS_BACK = 100;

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

/** Steps back to the last tick in which the followed subject ran a hook. A mod that only thinks skips most ticks. */
async function goToLastHook(): Promise<void> {
  const from = session.frame?.tick ?? 0;
  const first = Math.max(rewind.timeline?.start ?? from, from - MAX_TICKS_BACK);
  for (let tick = from - 1; tick >= first && playback.isPaused; tick--) {
    await rewind.seek(tick);
    if ((await session.runner.trace(following.id))?.files.length !== 0) return;
  }
}

export class TraceView {
  private readonly trace = signal<TickTrace | undefined>(undefined);
  /** Counts the times that the frames have restarted, after which a tick's number means another tick. */
  private readonly restarts = signal(0);
  /** Counts the changes to the editor's text, and to which file it shows. */
  private readonly edits = signal(0);
  /** Names the subject and the tick that should be traced, or is empty for none. */
  private readonly wanted = computed(() => {
    const isWanted = code.isOpen && playback.isPaused && following.id !== 0 && rewind.timeline !== undefined;
    return isWanted ? `${this.restarts.value} ${following.id} ${session.frame?.tick}` : "";
  });
  private isAsking = false;

  constructor(private readonly view: CodeView) {
    const { editor } = view;
    for (const type of ["arena", "branched"] as const) session.on(type, () => this.restarts.value++);
    // Monaco does not allow decorations to be changed from inside its own events.
    const countEdit = (): void => queueMicrotask(() => this.edits.value++);
    editor.onDidChangeModel(countEdit);
    editor.onDidChangeModelContent(countEdit);
    effect(() => void this.ask(this.wanted.value));
    const decorations = editor.createDecorationsCollection();
    effect(() => {
      const { trace, traced, isCopy } = this.shown;
      const model = editor.getModel();
      const totalOps = sum(trace?.files.flatMap(({ lines }) => lines.map(({ ops }) => ops)) ?? []) || 1;
      decorations.set(traced && model ? decorationsOf(model, traced, totalOps) : []);
      if (isCopy && !trace) untracked(() => view.closeReadOnly());
    });
  }

  /** Asks for one trace at a time, and then for whichever is wanted by the time that it has come. */
  private async ask(wanted: string): Promise<void> {
    if (this.isAsking) return;
    this.isAsking = wanted !== "";
    this.trace.value = wanted === "" ? undefined : await session.runner.trace(following.id);
    this.isAsking = false;
    if (wanted !== this.wanted.peek()) await this.ask(this.wanted.peek());
  }

  /** The trace, the file of it that the editor shows, and whether the editor shows a read-only copy. */
  private get shown(): { trace: TickTrace | undefined; traced: TracedFile | undefined; isCopy: boolean } {
    const [trace] = [this.trace.value, this.edits.value];
    const model = this.view.editor.getModel();
    const isShown = ({ file, text }: TracedFile): boolean =>
      [file, TRACED_FOLDER + file].some((path) => uriOf(path).path === model?.uri.path) && text === model?.getValue();
    return {
      trace,
      traced: trace?.files.find(isShown),
      isCopy: model?.uri.path.includes(`/${TRACED_FOLDER}`) === true,
    };
  }

  /** Shows the text that was traced, read-only. It may be a replay's, another mod's, or from before a save. */
  private showCopy({ file, text, lines }: TracedFile): void {
    const uri = uriOf(TRACED_FOLDER + file);
    const model = monaco.editor.getModel(uri) ?? monaco.editor.createModel("", "typescript", uri);
    model.setValue(text);
    this.view.showReadOnly(model);
    this.view.reveal({ line: lines[0]?.line });
  }

  /** The line under the code that says what the trace is of. */
  readonly Note = (): VNode | null => {
    const { trace, traced, isCopy } = this.shown;
    if (!trace) return null;
    const others = trace.files.filter((each) => each !== traced);
    return (
      <div class="quiet keys-hint">
        {nameOfFollowed(trace.mod)} ({trace.mod}){trace.files.length === 0 ? " ran no code in this tick. " : "."}
        {trace.files.length === 0 && (
          <Button class="place" onPress={goToLastHook}>
            Go back to when it did
          </Button>
        )}
        {isCopy && " This is the text that it ran, read-only; a tab above shows yours."}
        {traced && " Each line has its share of this tick's ops and, unless it is compiled, its values."}
        {!trace.isExact && " They may be off, as the mod depends on module variables or on opsLeft."}
        {others.length > 0 && (traced ? " It also ran " : " It ran ")}
        {others.map((other) => (
          <Button key={other.file} class="place" onPress={() => this.showCopy(other)}>
            {other.file}
          </Button>
        ))}
      </div>
    );
  };
}
