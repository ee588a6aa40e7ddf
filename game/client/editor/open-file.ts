import { batch } from "@preact/signals";
import { applyPatch, structuredPatch } from "diff";
import type { FileEdit } from "../../store/text-edits.ts";
import { makeReactive } from "../state/reactive.ts";
import type { Draft, Drafts } from "./drafts.ts";
import { languageOf, uriOf } from "./language.ts";
import { monaco } from "./monaco.ts";

export interface FileName {
  readonly mod: string;
  /** The path inside the mod. */
  readonly path: string;
  /** The path from the mods folder, by which faults name the file. */
  readonly file: string;
}

/** One file in the editor. It compares three texts: the editor's, the store's, and the base that the edit began from. */
export class OpenFile {
  readonly model: monaco.editor.ITextModel;
  /** The cursor and the scroll position, while another file is shown. */
  viewState: monaco.editor.ICodeEditorViewState | null = null;
  /** The text in the mod store, or null if the file is not there. */
  stored: string | null;
  text: string;
  /** Whether the store read the file as Windows-1252, the last time that it had the file. */
  wasWindows1252 = false;
  /** The text that the edit began from. Only `setBase` changes it. */
  base: string | null;
  /**
   * Set from when the player chooses their text over the stored text until that is saved. The draft keeps this earlier
   * base, so that after a reload the conflict is found again, and the stored text is not overwritten unasked.
   */
  private beforeOverruling: { readonly base: string | null } | undefined;
  private restored: string | undefined;

  constructor(
    readonly name: FileName,
    stored: string | null,
    private readonly drafts: Drafts,
    draft?: Draft,
  ) {
    this.stored = stored;
    this.base = draft ? draft.base : stored;
    this.text = draft?.text ?? stored ?? "";
    this.restored = draft?.text;
    makeReactive(this, "stored", "base", "text");
    // Going to a definition in a library makes a model of its file.
    monaco.editor.getModel(uriOf(name.file))?.dispose();
    this.model = monaco.editor.createModel(this.text, languageOf(name.path), uriOf(name.file));
    this.model.setEOL(monaco.editor.EndOfLineSequence.LF);
    this.model.onDidChangeContent(() =>
      batch(() => {
        this.text = this.model.getValue();
        this.setBase(this.text === this.stored ? this.stored : this.base);
      }),
    );
    if (draft) this.setBase(this.text === stored ? stored : this.base);
  }

  get isUnsaved(): boolean {
    return this.text !== this.base;
  }

  /** Whether both the editor and something else have changed the file. */
  get hasConflict(): boolean {
    return this.isUnsaved && this.stored !== this.base;
  }

  get edit(): FileEdit {
    const { name, base, text, wasWindows1252 } = this;
    return { path: name.path, base, text, wasWindows1252, discarded: (this.beforeOverruling && base) ?? undefined };
  }

  /** Lets the next save replace `theirs`, and say which version holds it. */
  overrule(theirs: string | null): void {
    this.beforeOverruling ??= { base: this.base };
    this.setBase(theirs);
  }

  /** Notes that the store has taken this text. More may have been typed since. */
  setSaved(text: string | null): void {
    this.beforeOverruling = undefined;
    this.stored = text;
    this.setBase(text);
  }

  /** Takes in what the store now holds. Unsaved text is never replaced. */
  setStored(stored: string | null): void {
    this.stored = stored;
    if (stored === this.base) return;
    if (stored === this.text) this.setBase(stored);
    else if (!this.isUnsaved && stored !== null) this.revert();
  }

  /** Makes the store's change to the base in the unsaved text too, unless that has changed the same lines. */
  mergeStored(): void {
    const { base, stored, text } = this;
    if (!this.hasConflict || base === null || stored === null) return;
    const merged = applyPatch(text, structuredPatch("", "", base, stored, undefined, undefined, { context: 1 }));
    if (merged === false) return;
    this.replaceText(merged);
    this.setBase(stored);
  }

  /** Makes `base` the text that the edit counts as starting from, as it is once `base` has been saved. */
  setBase(base: string | null): void {
    const { mod, path } = this.name;
    this.base = base;
    if (this.isUnsaved) this.drafts.put(mod, path, (this.beforeOverruling ?? { base }).base, this.text);
    else this.dropDraft();
  }

  private dropDraft(): void {
    this.drafts.drop(this.name.mod, this.name.path, this.restored);
    this.restored = this.beforeOverruling = undefined;
  }

  revert(): void {
    this.replaceText(this.stored ?? "");
    this.setBase(this.text);
  }

  /** Takes over from the file that this is a copy of, so that one undo gives the text before the edit. */
  continueFrom({ stored, text }: OpenFile): void {
    this.model.setValue(stored ?? "");
    this.replaceText(text);
  }

  /** Replaces the text as one step that can be undone. Lines that stay keep the cursor. */
  private replaceText(text: string): void {
    const { model, text: old } = this;
    const [from, to] = [old, text].map((whole) => whole.split(/(?<=\n)/)) as [string[], string[]];
    let [head, tail] = [0, 0];
    while (head < from.length && from[head] === to[head]) head++;
    while (tail < Math.min(from.length, to.length) - head && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
    const [start, end] = [from.slice(0, head), from.slice(from.length - tail)].map(
      (lines) => lines.join("").length,
    ) as [number, number];
    const range = monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(old.length - end));
    model.pushStackElement();
    model.pushEditOperations(null, [{ range, text: text.slice(start, text.length - end) }], () => null);
    model.pushStackElement();
  }

  /** Closes the file, and discards any unsaved text. */
  close(): void {
    this.dropDraft();
    this.model.dispose();
  }
}
