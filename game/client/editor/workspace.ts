/** The mods that are open in the editor, and the operations on them. Operations run one at a time, in order. */

import { batch } from "@preact/signals";
import { caseKey } from "#runtime";
import { firstFreeId } from "../../store/free-id.ts";
import type { SourceService } from "../../store/source-service.ts";
import type { FileEdit } from "../../store/text-edits.ts";
import { renameFighter } from "../services/matches.ts";
import { setModEnabled, tunedParams, tuneParams } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { makeReactive } from "../state/reactive.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { versions } from "../state/versions.ts";
import type { Drafts } from "./drafts.ts";
import { setImportable, type TypedMod } from "./language.ts";
import type { OpenFile } from "./open-file.ts";
import { OpenMod } from "./open-mod.ts";

const MAX_ATTEMPTS = 5;

export function unusedId(wanted: string): string {
  return firstFreeId(wanted, (id) => !session.catalogue.some((mod) => caseKey(mod.id) === caseKey(id)));
}

export class Workspace {
  current: OpenMod | undefined;
  /** Why the current mod could not be read, the last time that was tried. */
  readError: string | undefined;
  /** A mod stays open after the editor has left it, with its undo history and any unsaved text. */
  mods: readonly OpenMod[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private isRefreshQueued = false;

  constructor(
    private readonly sources: SourceService,
    readonly drafts: Drafts,
  ) {
    makeReactive(this, "current", "readError", "mods");
  }

  /** Without the queue, a read that began before a save could bring the old text back after it. */
  private enqueue<Result>(operation: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(operation);
    this.queue = result.catch(() => {});
    return result;
  }

  /** @param prepare Runs before the mod is shown. */
  private async load(id: string, prepare?: (mod: OpenMod) => void): Promise<OpenMod | undefined> {
    const [stored, libraries] = await Promise.all([this.sources.read(id), this.librariesOf(id)]);
    batch(() => {
      const mod = this.mods.find((open) => open.id === id) ?? (stored && new OpenMod(id, stored, this.drafts));
      mod?.update(stored);
      this.current = mod && (stored || mod.unsaved.length > 0) ? mod : undefined;
      this.mods = [...this.mods.filter((open) => open.id !== id), ...(this.current ? [this.current] : [])];
      this.readError = undefined;
      if (this.current) prepare?.(this.current);
    });
    if (stored) setImportable(this.typed(id, stored.files), libraries);
    return this.current;
  }

  private typed(id: string, files: TypedMod["files"]): TypedMod {
    return { id, files, main: session.catalogue.find((mod) => mod.id === id)?.main ?? "" };
  }

  private async librariesOf(id: string): Promise<TypedMod[]> {
    const ids = new Set([id]);
    for (const user of ids) {
      const { dependencies = {} } = session.catalogue.find((mod) => mod.id === user)?.manifest ?? {};
      for (const library of Object.keys(dependencies)) ids.add(library);
    }
    const read = async (library: string): Promise<TypedMod> =>
      this.typed(library, (await this.sources.read(library))?.files ?? {});
    return Promise.all([...ids].slice(1).map(read));
  }

  open(id: string): Promise<OpenMod | undefined> {
    return this.enqueue(() => this.load(id));
  }

  /** Reads the current mod again, to pick up what an outside editor or another tab has done. */
  refresh(): void {
    if (this.isRefreshQueued) return;
    this.isRefreshQueued = true;
    void this.enqueue(async () => {
      this.isRefreshQueued = false;
      const id = this.current?.id ?? selection.id;
      if (id === undefined) return;
      await this.load(id).catch(({ message }: Error) => {
        this.readError = message;
      });
    });
  }

  /** Waits for a change that the page itself makes to a mod, such as Keep, and carries it into any unsaved text. */
  async mergeAfter<Result>(id: string, change: () => Promise<Result>): Promise<Result> {
    const mod = this.mods.find((open) => open.id === id);
    const edited = mod?.unsaved.filter(({ hasConflict }) => !hasConflict) ?? [];
    const result = await change();
    if (edited.length > 0)
      await this.enqueue(async () => {
        mod?.update(await this.sources.read(id));
        for (const file of edited) file.mergeStored();
      });
    return result;
  }

  /** Saves all of the mod's unsaved files as one reload. Returns false, with nothing written, if any has a conflict. */
  save(mod: OpenMod): Promise<boolean> {
    return this.enqueue(async () => {
      const { id, unsaved, stored } = mod;
      if (unsaved.length === 0) return true;
      if (stored?.isShipped) {
        const copy = unusedId(`my-${id}`);
        await this.copyTo(copy, mod);
        notice.show("note", `${id} is left as it was. Your changes are in your own copy, ${copy}.`);
        return true;
      }
      const edits = unsaved.map(({ edit }) => edit);
      if ((await this.write(id, edits)).length > 0) return false;
      for (const [index, file] of unsaved.entries()) file.setSaved(edits[index]?.text ?? null);
      return true;
    });
  }

  /** Says where whatever was given up is kept. Returns the paths that have a conflict, once their new text has been read. */
  private async write(id: string, edits: readonly FileEdit[]): Promise<readonly string[]> {
    const { conflicts, notes } = await this.sources.change("write", { id, edits });
    for (const note of notes) notice.show("kept", note);
    if (conflicts.length > 0) await this.load(id);
    return conflicts;
  }

  /** Gives up a file's unsaved text for what is stored, and keeps that text among the versions. */
  discardUnsaved(mod: OpenMod, file: OpenFile): Promise<void> {
    return this.enqueue(async () => {
      const { name, stored, text } = file;
      const conflicts = await this.write(mod.id, [{ path: name.path, base: stored, text: stored, discarded: text }]);
      if (conflicts.length > 0) return;
      file.revert();
      if (stored === null) mod.closeFile(name.path);
    });
  }

  /** Opens and selects the mod that continues `from`, at the same file and cursor, with its tuned params. */
  private async continueAs(id: string, from?: OpenMod): Promise<void> {
    const [shown, tuned] = [from?.shown, from ? tunedParams(from.id) : {}];
    tuneParams(id, tuned);
    versions.close();
    if (session.can.toggleMods) setModEnabled(id, true);
    selection.selectWhenLoaded([id]);
    await this.load(id, (next) => {
      next.show(shown?.name.path ?? "");
      // A lone mod's file has another name in its copy, where it is the main file.
      for (const file of from?.unsaved ?? []) (next.fileAt(file.name.path) ?? next.shown)?.continueFrom(file);
      if (next.shown && shown) next.shown.viewState = shown.viewState;
    });
  }

  /** The unsaved text moves to the copy, and so does whatever is typed while the copy is being made. */
  private async copyTo(id: string, from: OpenMod): Promise<void> {
    const edits = from.unsaved.map(({ edit }) => edit);
    await this.sources.change("create", { id, from: from.id, edits });
    await this.continueAs(id, from);
    for (const file of from.unsaved) file.revert();
  }

  create(id: string, from?: OpenMod, pilot = false): Promise<void> {
    return this.enqueue(async () => {
      if (from) return this.copyTo(id, from);
      await this.sources.change("create", { id, pilot, edits: [] });
      await this.continueAs(id);
    });
  }

  /** The mod must have no unsaved text. */
  rename(mod: OpenMod, id: string): Promise<void> {
    return this.enqueue(async () => {
      await this.sources.change("rename", { id, from: mod.id });
      await this.continueAs(id, mod);
      void renameFighter(mod.id, id);
      this.forget(mod);
    });
  }

  remove(mod: OpenMod): Promise<void> {
    return this.enqueue(async () => {
      await this.setAsideUnsaved(mod);
      const notes = mod.stored ? await this.sources.change("remove", { id: mod.id }) : [];
      versions.changes++;
      notice.show(notes.length > 0 ? "kept" : "note", [`Deleted ${mod.id}.`, ...notes].join(" "));
      this.forget(mod);
    });
  }

  /** Keeps all of the mod's unsaved text as one version, and then takes it out of the editor. */
  private async setAsideUnsaved(mod: OpenMod): Promise<void> {
    // The loop takes in whatever is typed, or saved outside, while a version is being written.
    for (let attempt = 0; mod.unsaved.length > 0; attempt++) {
      if (attempt === MAX_ATTEMPTS) throw new Error(`${mod.id} keeps changing, so nothing was done. Try again.`);
      const { unsaved } = mod;
      const edits = unsaved.map(({ name, stored, text }) => ({
        path: name.path,
        base: stored,
        text: stored,
        discarded: text,
      }));
      if ((await this.write(mod.id, edits)).length > 0) continue;
      for (const [index, file] of unsaved.entries()) {
        if (file.text !== edits[index]?.discarded) continue;
        file.revert();
        if (file.stored === null) mod.closeFile(file.name.path);
      }
    }
  }

  /** Saves a version again, or one deleted file of it, and shows the mod. */
  restore(id: string, number: number, path?: string): Promise<void> {
    return this.enqueue(async () => {
      // Opening the mod brings back any drafts, which the restored text would otherwise conflict with.
      const mod = await this.load(id);
      const isBack = !mod?.stored || mod.stored.isShipped;
      if (mod && path === undefined && !mod.stored?.isShipped) await this.setAsideUnsaved(mod);
      const notes = await this.sources.change("restore", { id, number, path });
      versions.changes++;
      notice.show(
        "note",
        [`Restored ${path === undefined ? "" : `${path} from `}version ${number} of ${id}.`, ...notes].join(" "),
      );
      if (isBack) await this.continueAs(id);
      else await this.load(id, (restored) => path !== undefined && restored.show(path));
    });
  }

  async nameVersion(id: string, number: number, name: string): Promise<void> {
    // A name that the browser could not store is there all the same, until the page closes.
    await this.sources.change("name", { id, number, name }).finally(() => versions.changes++);
  }

  async forgetVersions(id: string): Promise<void> {
    await this.sources.change("forget", { id });
    versions.changes++;
    versions.close();
  }

  private forget(mod: OpenMod): void {
    if (this.current === mod) this.current = undefined;
    this.mods = this.mods.filter((other) => other !== mod);
    mod.close();
    tuneParams(mod.id, {});
  }

  /** Adds, renames or deletes files at once, and then shows the last that was written. */
  changeFiles(mod: OpenMod, edits: readonly FileEdit[]): Promise<void> {
    return this.enqueue(async () => {
      const [conflict] = await this.write(mod.id, edits);
      if (conflict !== undefined) throw new Error(`Something else has just changed ${conflict}. Look at it first.`);
      for (const { path, text } of edits) {
        if (text === null) mod.closeFile(path);
        else mod.show(path);
      }
      await this.load(mod.id);
    });
  }
}
