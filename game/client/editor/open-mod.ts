import { signal } from "@preact/signals";
import { MANIFEST_FILE, packageAt, rootOf } from "#runtime";
import type { ModText } from "../../store/source-service.ts";
import { makeReactive } from "../state/reactive.ts";
import type { Draft, Drafts } from "./drafts.ts";
import { OpenFile } from "./open-file.ts";

/** Code comes first, then the manifest, then the rest, and what is in a folder last. */
function rankOf(path: string): number {
  if (/\.m?[jt]s$/.test(path)) return /^main\./.test(path) ? 0 : 1;
  return path === MANIFEST_FILE ? 2 : path.includes("/") ? 4 : 3;
}

/** One mod in the editor: its open files, kept in step with the mod store. */
export class OpenMod {
  /** What the store held when it was last read, or null if the mod has gone. */
  stored: ModText | null = null;
  /** In the order of their tabs. */
  files: readonly OpenFile[] = [];
  private readonly shownPath = signal("");
  private root: string;

  constructor(
    readonly id: string,
    stored: ModText,
    private readonly drafts: Drafts,
  ) {
    makeReactive(this, "stored", "files");
    this.root = rootOf({ id, files: stored.files });
    const ownDrafts = stored.whyReadOnly ? [] : drafts.list().filter(({ mod }) => mod === id);
    for (const draft of ownDrafts) this.openFile(draft.path, stored.files[draft.path] ?? null, draft);
    this.update(stored);
  }

  fileAt(path: string): OpenFile | undefined {
    return this.files.find(({ name }) => name.path === path);
  }

  /** Does nothing if the file is open already. */
  private openFile(path: string, stored: string | null, draft?: Draft): void {
    if (this.fileAt(path)) return;
    const file = new OpenFile({ mod: this.id, path, file: this.root + path }, stored, this.drafts, draft);
    this.files = [...this.files, file].sort(
      ({ name: a }, { name: b }) => rankOf(a.path) - rankOf(b.path) || (a.path < b.path ? -1 : 1),
    );
  }

  get unsaved(): OpenFile[] {
    return this.files.filter(({ isUnsaved }) => isUnsaved);
  }

  get shown(): OpenFile | undefined {
    return this.fileAt(this.shownPath.value) ?? this.files[0];
  }

  show(path: string): void {
    this.shownPath.value = path;
  }

  /** Takes in what the store now holds. A file that has gone stays open only if it has unsaved text. */
  update(stored: ModText | null): void {
    const files = stored?.files ?? {};
    this.stored = stored;
    if (stored) this.root = rootOf({ id: this.id, files });
    // One unsaved file keeps the whole of a mod that has gone, since the file would be of no use alone.
    const keepsAll = !stored && this.unsaved.length > 0;
    for (const file of this.files) {
      const { path } = file.name;
      file.setStored(files[path] ?? null);
      if (keepsAll) file.setBase(null);
      else if (file.stored === null && !file.isUnsaved) this.closeFile(path);
    }
    for (const [path, text] of Object.entries(files)) if (!packageAt(files, path)) this.openFile(path, text);
    for (const file of this.files)
      if (file.stored !== null) file.wasWindows1252 = stored?.windows1252?.includes(file.name.path) ?? false;
  }

  closeFile(path: string): void {
    const file = this.fileAt(path);
    this.files = this.files.filter((other) => other !== file);
    file?.close();
  }

  close(): void {
    for (const { name } of this.files) this.closeFile(name.path);
  }
}
