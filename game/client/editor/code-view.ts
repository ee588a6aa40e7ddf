import type { CodePlace } from "../state/code.ts";
import { EDITOR_OPTIONS, monaco } from "./monaco.ts";
import type { OpenFile } from "./open-file.ts";
import type { OpenMod } from "./open-mod.ts";
import type { Workspace } from "./workspace.ts";

/** The Monaco editor, which shows the workspace's current file and remembers the cursor in each. */
export class CodeView {
  readonly editor: monaco.editor.IStandaloneCodeEditor;
  readonly container = document.createElement("div");
  private file: OpenFile | undefined;

  constructor(private readonly workspace: Workspace) {
    const { container } = this;
    const editor = monaco.editor.create(container, { ...EDITOR_OPTIONS, model: null });
    this.editor = editor;
    container.tabIndex = -1;
    // The context menu is put beside the editor, and the theme's colours are defined only inside this class.
    container.classList.add("monaco-component");
    const rememberView = (): void => {
      if (this.file?.model === editor.getModel()) this.file.viewState = editor.saveViewState();
    };
    editor.onDidChangeCursorSelection(rememberView);
    editor.onDidScrollChange(rememberView);
    monaco.editor.registerEditorOpener({ openCodeEditor: (_from, uri, place) => this.openDefinition(uri, place) });
  }

  /** A definition outside the mod, such as in the SDK, is shown read-only. */
  private openDefinition(uri: monaco.Uri, place: monaco.IRange | monaco.IPosition | undefined): boolean {
    const { current } = this.workspace;
    const model = monaco.editor.getModel(uri);
    const own = current?.files.find((file) => file.model === model);
    if (current && own) this.choose(current, own.name.path);
    else if (model) this.showReadOnly(model);
    else return false;
    if (place) this.reveal({ line: "lineNumber" in place ? place.lineNumber : place.startLineNumber });
    return true;
  }

  /** The model stays until a file's tab is pressed. */
  showReadOnly(model: monaco.editor.ITextModel): void {
    this.setModel(model, true);
  }

  /** Goes back from a read-only model to the workspace's current file. */
  closeReadOnly(): void {
    this.file = undefined;
    this.showFile();
  }

  private setModel(model: monaco.editor.ITextModel | null, readOnly: boolean): void {
    const hadFocus = this.container.contains(document.activeElement);
    // If the model is changed while the focus is anywhere in the container, Monaco does not learn that it has the focus.
    // It then takes text, but ignores keys such as F1.
    if (hadFocus) this.container.closest<HTMLElement>("#editor")?.focus();
    this.editor.setModel(model);
    this.editor.updateOptions({ readOnly });
    // Monaco would otherwise colour the text only once the page is idle, which a busy arena can put off for seconds.
    this.editor.handleInitialized?.();
    if (hadFocus) this.focus();
  }

  choose(mod: OpenMod, path: string): void {
    mod.show(path);
    this.closeReadOnly();
  }

  /** Shows the workspace's current file, if that has changed. */
  showFile(): void {
    const { shown, stored } = this.workspace.current ?? {};
    const readOnly = stored?.whyReadOnly !== undefined;
    if (shown === this.file && shown?.model === this.editor.getModel()) this.editor.updateOptions({ readOnly });
    if (shown === this.file) return;
    const viewState = shown?.viewState ?? null;
    this.file = shown;
    this.setModel(shown?.model ?? null, readOnly);
    this.editor.restoreViewState(viewState);
  }

  reveal({ line, column, scrollTop }: CodePlace): void {
    const { editor } = this;
    const model = editor.getModel();
    const lineNumber = Math.min(line ?? 1, model?.getLineCount() ?? 1);
    // The editor may have been hidden until now, and would then scroll for the wrong size.
    editor.layout();
    editor.setPosition({ lineNumber, column: column ?? (model?.getLineFirstNonWhitespaceColumn(lineNumber) || 1) });
    if (scrollTop === undefined) editor.revealLineInCenterIfOutsideViewport(lineNumber);
    else editor.setScrollTop(scrollTop);
  }

  /** Where the cursor is, unless no file of a mod is shown. */
  get place(): { mod: string; file: string; line: number; column: number; scrollTop: number } | undefined {
    const { file, editor } = this;
    const position = editor.getPosition();
    if (!file || !position || file.model !== editor.getModel()) return undefined;
    const { lineNumber: line, column } = position;
    return { mod: file.name.mod, file: file.name.file, line, column, scrollTop: editor.getScrollTop() };
  }

  /** An editor with no file cannot take the focus, so its container holds it meanwhile. */
  focus(): void {
    if (this.editor.getModel()) this.editor.focus();
    else this.container.focus();
  }
}
