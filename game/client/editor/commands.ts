/** What the editor's buttons and its menu do. */

import type { VersionInfo } from "../../store/versions.ts";
import { sparUnlessPlaying } from "../services/matches.ts";
import { beginCopy } from "../sharing/clipboard.ts";
import { downloadPack, type Sharer, shareMods } from "../sharing/share-dialog.tsx";
import { tunedAmong } from "../state/mod-settings.ts";
import { versions } from "../state/versions.ts";
import { ask } from "../ui/prompt.tsx";
import { resolveConflict } from "./conflict-dialog.tsx";
import type { OpenFile } from "./open-file.ts";
import type { OpenMod } from "./open-mod.ts";
import { unusedId, type Workspace } from "./workspace.ts";

export interface Command {
  readonly label: string;
  readonly isAvailable: boolean;
  run(): Promise<unknown>;
}

/** Saves the mod, after asking about each conflict. Returns whether all of it is saved. */
export async function save(workspace: Workspace, mod: OpenMod): Promise<boolean> {
  do
    for (const file of mod.files.filter(({ hasConflict }) => hasConflict && !mod.stored?.isShipped)) {
      // The choice is about the version that is shown. If the file changes again, that is another conflict.
      const theirs = file.stored;
      const choice = await resolveConflict(file);
      if (!choice) return false;
      if (choice === "mine") file.overrule(theirs);
      else await workspace.discardUnsaved(mod, file);
    }
  while (!(await workspace.save(mod)));
  return true;
}

export function askNewMod(workspace: Workspace, from?: OpenMod): Promise<boolean> {
  return ask({
    title: from ? `Copy ${from.id}` : "New mod",
    advice: from
      ? "The copy is yours to change."
      : "It starts as a short, commented mod whose rocket chases its target.",
    field: { label: "Id", value: unusedId(from ? `my-${from.id.replace(/^my-/, "")}` : "my-rocket") },
    option: from ? undefined : "With a pilot, which drives the player too",
    confirm: from ? "Copy" : "Create",
    async run(id, hasPilot): Promise<void> {
      await workspace.create(id, from, hasPilot);
      if (hasPilot) void sparUnlessPlaying(id);
    },
  });
}

/** Does something with what is stored, which first has to be what the editor shows. */
export async function afterSaving(
  workspace: Workspace,
  mod: OpenMod,
  work: (saved: OpenMod) => unknown,
): Promise<void> {
  // Saving a shipped mod makes a copy, which is then the current mod.
  if ((await save(workspace, mod)) && workspace.current) await work(workspace.current);
}

function fileCommands(workspace: Workspace, mod: OpenMod, file: OpenFile, isOwn: boolean): Command[] {
  const { path } = file.name;
  const isAvailable = isOwn && file.name.file !== path;
  const put = (typed: string, text: string, removed?: OpenFile): Promise<void> => {
    const added = typed.replaceAll("\\", "/").replace(/^\.\//, "");
    if (mod.fileAt(added)) throw new Error(`${added} is there already.`);
    const removal = removed ? [{ path, base: removed.stored, text: null }] : [];
    return workspace.changeFiles(mod, [...removal, { path: added, base: null, text }]);
  };
  const newFile = {
    title: "New file",
    advice: "Such as aiming.ts, scenarios/ambush.json or maps/maze.json.",
    field: { label: "Path", value: "" },
    confirm: "Create",
    run: (typed: string) => put(typed, typed.endsWith(".json") ? '{\n  "format": 1\n}\n' : ""),
  };
  const renameFile = {
    title: `Rename ${path}`,
    field: { label: "Path", value: path },
    confirm: "Rename",
    run: (typed: string) => put(typed, file.text, file),
  };
  const deleteFile = {
    title: `Delete ${path}?`,
    advice: "You can bring it back from Versions.",
    confirm: "Delete",
    run: () => workspace.changeFiles(mod, [{ path, base: file.stored, text: null, discarded: file.text }]),
  };
  return [
    { label: "New file…", isAvailable, run: () => ask(newFile) },
    { label: "Rename this file…", isAvailable, run: () => ask(renameFile) },
    { label: "Delete this file…", isAvailable, run: () => ask(deleteFile) },
    { label: "Revert this file", isAvailable: file.isUnsaved && file.stored !== null, run: async () => file.revert() },
  ];
}

export function menuCommands(workspace: Workspace, sharer: Sharer): Command[] {
  const mod = workspace.current;
  if (!mod?.shown) return [];
  const isOwn = !mod.stored?.isShipped && !mod.stored?.whyReadOnly;
  const rename = (): Promise<boolean> =>
    ask({
      title: `Rename ${mod.id}`,
      field: { label: "Id", value: mod.id },
      confirm: "Rename",
      run: (id) => id !== mod.id && workspace.rename(mod, id),
    });
  const remove = (): Promise<boolean> =>
    ask({
      title: `Delete ${mod.id}?`,
      advice: "You can bring it back from Versions, under Deleted mods.",
      confirm: "Delete",
      run: () => workspace.remove(mod),
    });
  return [
    { label: "Rename this mod…", isAvailable: isOwn, run: () => afterSaving(workspace, mod, rename) },
    { label: "Delete this mod…", isAvailable: isOwn, run: remove },
    { label: "Download as a pack", isAvailable: true, run: () => download(workspace, mod, sharer) },
    ...fileCommands(workspace, mod, mod.shown, isOwn),
  ];
}

/** @param path Restores only this file. */
export async function restore(workspace: Workspace, id: string, number: number, path?: string): Promise<void> {
  await workspace.restore(id, number, path);
  versions.close();
}

export function askVersionName(workspace: Workspace, id: string, { number, name = "" }: VersionInfo): Promise<boolean> {
  return ask({
    title: `Name version ${number}`,
    advice: "A named version is never dropped. If another version has the name, it moves to this one.",
    field: { label: "Name", value: name, placeholder: "Such as good" },
    confirm: "Name",
    run: (typed) => workspace.nameVersion(id, number, typed),
  });
}

export function askToForget(workspace: Workspace, id: string): Promise<boolean> {
  return ask({
    title: `Forget ${id}?`,
    advice: "Every version of it is deleted, and it cannot be brought back.",
    confirm: "Forget",
    run: () => workspace.forgetVersions(id),
  });
}

export function download(workspace: Workspace, mod: OpenMod, sharer: Sharer): Promise<void> {
  return afterSaving(workspace, mod, ({ id }) => downloadPack(sharer, [id], tunedAmong([id])));
}

export function share(workspace: Workspace, mod: OpenMod, sharer: Sharer): Promise<void> {
  beginCopy();
  return afterSaving(workspace, mod, ({ id }) => shareMods(sharer, [id], tunedAmong([id])));
}
