/** Which of a mod's files the page's editor may change, and how its text becomes the file's bytes. */

import {
  checkPaths,
  decodeText,
  encodingOf,
  InputError,
  inMiB,
  isJunk,
  MAX_SOURCE_BYTES,
  type PackedMod,
  pathInMods,
} from "#runtime";
import type { FileVersion, ModEdit } from "./changes.ts";
import { encodeWindows1252, rewriteText } from "./rewrite-text.ts";

/** Text has "\n" line endings, whatever the file has. Null stands for a file that is not there. */
export interface FileEdit {
  readonly path: string;
  /** The text that the edit started from. */
  readonly base: string | null;
  readonly text: string | null;
  /** A text that the user chose to give up for this edit, which is kept among the versions. */
  readonly discarded?: string | undefined;
  /** Whether the file was read as Windows-1252, in which it is to be written again if it has been deleted since. */
  readonly wasWindows1252?: boolean | undefined;
}

/** UTF-16 takes two bytes a character. */
const MAX_SHOWN_BYTES = 2 * MAX_SOURCE_BYTES;

export const isTextFile = (path: string): boolean => /\.(m?[jt]s|json|md|txt)$/.test(path);

const isShown = (path: string, { length }: Uint8Array): boolean => isTextFile(path) && length <= MAX_SHOWN_BYTES;

export function textFilesOf({ files }: PackedMod): Record<string, string> {
  const shown = [...files].filter(([path, bytes]) => isShown(path, bytes));
  return Object.fromEntries(shown.map(([path, bytes]) => [path, decodeText(bytes)]));
}

export function windows1252FilesOf({ files }: PackedMod): string[] {
  return [...files].flatMap(([path, bytes]) =>
    isShown(path, bytes) && encodingOf(bytes) === "windows-1252" ? path : [],
  );
}

export function checkEdits(mod: PackedMod, edits: readonly FileEdit[]): void {
  for (const { path, text, discarded } of edits) {
    if (!isTextFile(path) || path.split("/").some(isJunk))
      throw new InputError(`"${path}" is not a mod's text file. Those end in .ts, .js, .json, .md or .txt.`);
    if (mod.isLone && mod.files.size > 0 && (text === null || !mod.files.has(path)))
      throw new InputError(`${mod.id} is a single file. Copy the mod to give it a folder with room for more.`);
    if ((text?.length ?? 0) > MAX_SOURCE_BYTES || (discarded?.length ?? 0) > MAX_SHOWN_BYTES)
      throw new InputError(`${path} is over the limit of ${inMiB(MAX_SOURCE_BYTES)}.`);
  }
  const added = edits.map(({ path }) => path).filter((path) => !mod.files.has(path));
  if (added.length > 0) checkPaths([...mod.files.keys(), ...added].map((path) => pathInMods(mod, path)));
}

/** Returns the paths of the files that something else has changed since their edits began. */
export function conflictsOf({ files }: PackedMod, edits: readonly FileEdit[]): string[] {
  return edits.flatMap(({ path, base, text }) => {
    const bytes = files.get(path);
    const current = bytes ? decodeText(bytes) : null;
    return current === base || current === text ? [] : path;
  });
}

/** Returns the new bytes of the files that the edits write. */
export function writtenFiles({ files }: PackedMod, edits: readonly FileEdit[]): Map<string, Uint8Array> {
  // A file that is added as another is removed is that file, renamed.
  const renamed = files.get(edits.find(({ text }) => text === null)?.path ?? "");
  return new Map(
    edits.flatMap(({ path, base, text, wasWindows1252 }) => {
      if (text === null || (text === base && files.has(path))) return [];
      const before = files.get(path) ?? renamed;
      return [
        [path, !before && wasWindows1252 ? encodeWindows1252(path, text) : rewriteText(path, before, text)] as const,
      ];
    }),
  );
}

/** Returns what the edits give up: each discarded text, and each file that is deleted and not just renamed. */
export function givenUpBy({ files }: PackedMod, edits: readonly FileEdit[]): Pick<ModEdit, "lost" | "discarded"> {
  const lost: FileVersion[] = [];
  const unsaved: FileVersion[] = [];
  for (const { path, base, text, discarded } of edits) {
    const stored = files.get(path);
    const isDeleted = text === null && !edits.some((other) => other.base === null && other.text === base);
    if (stored && (isDeleted || discarded === base)) lost.push([path, stored]);
    if (discarded !== undefined && discarded !== base) unsaved.push([path, encodeUnsaved(path, stored, discarded)]);
  }
  return { lost, discarded: unsaved };
}

/** Discarded text must not be refused for a character that the file's encoding lacks. */
function encodeUnsaved(path: string, stored: Uint8Array | undefined, text: string): Uint8Array {
  try {
    return rewriteText(path, stored, text);
  } catch {
    return rewriteText(path, undefined, text);
  }
}
