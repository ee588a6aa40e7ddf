/** Gives a mod, or its copy, another id. */

import { applyEdits, type FormattingOptions, findNodeAtLocation, modify, parseTree } from "jsonc-parser";
import { API_VERSION, decodeText, encodingOf, MANIFEST_FILE, type PackedMod, parseManifest } from "#runtime";
import { rewriteText } from "./rewrite-text.ts";

const escapeNonAscii = (json: string): string =>
  json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

function fieldOf(manifest: string, field: string): unknown {
  const tree = parseTree(manifest, [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, [field])?.value;
}

function indentationOf(json: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? "  ";
  return { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
}

/** Sets these fields of a manifest, and leaves its other lines and its comments alone. */
function setManifestFields(bytes: Uint8Array, fields: Readonly<Record<string, string>>): Uint8Array {
  let text = decodeText(bytes);
  for (const [field, value] of Object.entries(fields)) {
    const isNew = fieldOf(text, field) === undefined;
    // A field that was added last would come between the field before it and that field's comment.
    const options = { getInsertionIndex: () => 0, ...(isNew && { formattingOptions: indentationOf(text) }) };
    const literal = JSON.stringify(value);
    // An id may have letters that the file's encoding lacks.
    const written = encodingOf(bytes) === "windows-1252" ? escapeNonAscii(literal) : literal;
    const edits = modify(text, [field], value, options);
    text = applyEdits(
      text,
      edits.map((edit) => ({ ...edit, content: edit.content.replace(literal, () => written) })),
    );
  }
  return rewriteText(MANIFEST_FILE, bytes, text);
}

/** Changes the manifest's `id` and `name` where they are the old id. */
function renameInManifest(bytes: Uint8Array, id: string, newId: string): Uint8Array {
  const fields = ["id", "name"].filter((field) => fieldOf(decodeText(bytes), field) === id);
  return fields.length > 0
    ? setManifestFields(bytes, Object.fromEntries(fields.map((field) => [field, newId])))
    : bytes;
}

/** Returns the original's manifest with the copy's id, and with those of its text fields that differ. */
export function manifestOfCopy(bytes: Uint8Array, id: string, fields: object): Uint8Array {
  const original: Record<string, unknown> = parseManifest(MANIFEST_FILE, decodeText(bytes));
  const wanted = Object.entries({ ...fields, id: original.id === undefined ? undefined : id });
  const changed = wanted.filter(([field, value]) => typeof value === "string" && value !== original[field]);
  return setManifestFields(bytes, Object.fromEntries(changed.reverse()) as Record<string, string>);
}

export function withId({ id, isLone, files }: PackedMod, newId: string): PackedMod {
  const renamed = [...files].map(([path, bytes]): [string, Uint8Array] => {
    if (isLone) return [newId + path.slice(id.length), bytes];
    return [path, path === MANIFEST_FILE ? renameInManifest(bytes, id, newId) : bytes];
  });
  return { id: newId, isLone, files: new Map(renamed) };
}

/** A lone mod has no manifest to name its author in, so it becomes a folder. */
export function withAuthor(mod: PackedMod, author: string): PackedMod {
  if (author === "") return mod;
  const { id, isLone } = mod;
  const files = new Map([...mod.files].map(([path, bytes]) => [isLone ? `main${path.slice(id.length)}` : path, bytes]));
  const manifest = files.get(MANIFEST_FILE) ?? new TextEncoder().encode(`{\n  "api": ${API_VERSION}\n}\n`);
  return { id, isLone: false, files: files.set(MANIFEST_FILE, setManifestFields(manifest, { author })) };
}
