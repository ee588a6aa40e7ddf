import type { ModsOption } from "../../disk/disk-store.ts";
import type { KeptVersion } from "../../store/recording.ts";
import { oneLine, print } from "./terminal.ts";

const quoted = (word: string): string => (/^[\p{L}\p{N}@_./\\:-]+$/u.test(word) ? word : `"${word}"`);

/** Prints a commit's notes, and the command that brings back each mod that it deleted or replaced. */
export function printKept(notes: readonly string[], kept: readonly KeptVersion[], { mods }: ModsOption): void {
  for (const note of notes) print(oneLine(note));
  const folder = mods === undefined ? "" : ` --mods ${quoted(mods)}`;
  for (const { id, number } of kept)
    print(oneLine(`To bring it back: rocketthink versions ${quoted(`${id}@${number}`)} --restore${folder}`));
}
