/** Joins the workspace to Monaco, and keeps both in step with the game. */

import { effect, untracked } from "@preact/signals";
import type { SourceService } from "../../store/source-service.ts";
import type { Sharer } from "../sharing/share-dialog.tsx";
import { type CodePlace, code } from "../state/code.ts";
import { notice } from "../state/notice.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { SITE_PATH } from "../state/storage.ts";
import { versions } from "../state/versions.ts";
import { topDialog } from "../ui/dialog.tsx";
import { CodeView } from "./code-view.ts";
import { save } from "./commands.ts";
import { Drafts } from "./drafts.ts";
import { markFaults } from "./fault-markers.ts";
import { TraceView } from "./trace-view.tsx";
import { Workspace } from "./workspace.ts";

/** The watcher reports only code, so a change to a scenario or a README on disk is found by asking. */
const POLL_MS = 700;

/** What the editor needs from the page's mode. */
export interface EditorParts extends Sharer {
  readonly sources: SourceService;
}

/** There is one, which lasts as long as the page, so that closing the panel loses no undo history. */
export class Editor {
  readonly workspace: Workspace;
  readonly view: CodeView;
  readonly trace: TraceView;
  private followed = selection.id;

  constructor(readonly parts: EditorParts) {
    const workspace = new Workspace(parts.sources, new Drafts(SITE_PATH, window));
    this.workspace = workspace;
    this.view = new CodeView(workspace);
    this.trace = new TraceView(this.view);
    effect(() => this.view.showFile());
    // A component would show the code only at its next render, which is too late for it to take the focus.
    effect(() => {
      this.view.container.hidden = versions.shown !== undefined;
    });
    effect(() => workspace.current?.files.forEach(markFaults));
    effect(() => {
      const { id } = selection;
      if (id !== undefined && code.isOpen && !code.wanted) untracked(() => this.follow(id));
    });
    const refresh = (): unknown => code.isOpen && !document.hidden && workspace.refresh();
    session.on("catalogue", refresh);
    session.on("roster", refresh);
    if (!parts.siteAddress) setInterval(refresh, POLL_MS);
    window.addEventListener("beforeunload", (event) => {
      if (!workspace.drafts.isWorking && workspace.mods.some(({ unsaved }) => unsaved.length > 0))
        event.preventDefault();
    });
  }

  /** The editor follows the player's choice of mod, but never leaves a file while it has the keyboard, or a mod's versions. */
  private follow(id: string): void {
    if (id === this.followed) return;
    this.followed = id;
    // An editor that was opened before the mods arrived has no file to leave.
    if (!this.workspace.current) this.workspace.refresh();
    else if (!code.hasFocus && !topDialog() && !versions.shown) void this.workspace.open(id).catch(() => {});
  }

  /** Waits for a command, shows its error if it has one, and gives the keyboard back to the code. */
  run(command: Promise<unknown>): void {
    void notice.attempt("edit", command).then(() => topDialog() || this.focus());
  }

  /** The code is hidden while the versions are shown, and the panel then holds the keyboard. */
  private focus(): void {
    const { container } = this.view;
    if (versions.shown) container.closest<HTMLElement>("#editor")?.focus();
    else this.view.focus();
  }

  save(): void {
    const { current } = this.workspace;
    // The focus is left alone, since the player may be saving from the game.
    if (current) void notice.attempt("edit", save(this.workspace, current), "Nothing was saved. ");
  }

  /** With no mod named, this shows the mod that is selected. */
  goTo(place: CodePlace): void {
    const { mod, isRestored, hasFocus = true } = place;
    if (!place.isForVersions) versions.close();
    const isNewSelection = this.followed !== selection.id;
    const id = mod ?? (isNewSelection ? undefined : this.workspace.current?.id) ?? selection.id;
    const chosen = !isRestored && selection.weapons.find((weapon) => weapon.id === mod);
    this.followed = chosen ? chosen.id : selection.id;
    if (chosen) selection.select(chosen.id);
    // The keyboard moves at once, or the keys that follow would reach the game while the mod is read.
    if (hasFocus) this.focus();
    const showing = this.show(id, place);
    if (hasFocus) this.run(showing);
    else void notice.attempt("edit", showing);
  }

  private async show(id: string | undefined, place: CodePlace): Promise<void> {
    const opened = id === undefined ? undefined : await this.workspace.open(id);
    const found = opened?.files.find(({ name }) => name.file === place.file);
    if (!opened || !found) return;
    this.view.choose(opened, found.name.path);
    this.view.reveal(place);
  }
}
