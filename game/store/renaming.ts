/** Gives a mod another id. */

import { applyEdits, findNodeAtLocation, parseTree } from "jsonc-parser";
import { decodeText, MANIFEST_FILE, type PackedMod } from "#runtime";
import { encodeLike } from "./text-edits.ts";

/** Changes the manifest's `id` and `name` where they are the old id, and leaves its layout and comments alone. */
function renameInManifest(bytes: Uint8Array, id: string, newId: string): Uint8Array {
  const text = decodeText(bytes);
  const tree = parseTree(text, [], { allowTrailingComma: true });
  const edits = ["id", "name"].flatMap((field) => {
    const node = tree && findNodeAtLocation(tree, [field]);
    return node?.value === id ? { offset: node.offset, length: node.length, content: JSON.stringify(newId) } : [];
  });
  return edits.length > 0 ? encodeLike(bytes, applyEdits(text, edits)) : bytes;
}

export function withId({ id, isLone, files }: PackedMod, newId: string): PackedMod {
  const renamed = [...files].map(([path, bytes]): [string, Uint8Array] => {
    if (isLone) return [newId + path.slice(id.length), bytes];
    return [path, path === MANIFEST_FILE ? renameInManifest(bytes, id, newId) : bytes];
  });
  return { id: newId, isLone, files: new Map(renamed) };
}
