import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/**
 * Guesses the encoding of a file with no byte order mark. The Encoding Standard leaves that to its caller, and no
 * library tells these four encodings apart.
 */
function guessEncoding(bytes: Uint8Array): string {
  if ((bytes[0] === 0) !== (bytes[1] === 0)) return bytes[0] === 0 ? "utf-16be" : "utf-16le";
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return "utf-8";
  } catch {
    // This is what Notepad calls ANSI.
    return "windows-1252";
  }
}

export function decodeBytes(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, guessEncoding(bytes)).replace(/^\uFEFF+/, "");
}

/**
 * Replaces a range of `decodeBytes(bytes)` with ASCII text, in the file's own encoding, and leaves every other byte as
 * it is. Returns undefined if damaged bytes make the range's place uncertain.
 */
export function spliceAscii(bytes: Uint8Array, start: number, end: number, ascii: string): Uint8Array | undefined {
  const [text, encoding] = [decodeBytes(bytes), getBOMEncoding(bytes) ?? guessEncoding(bytes)];
  const unitsOf = (code: number): number[] => ({ "utf-16le": [code, 0], "utf-16be": [0, code] })[encoding] ?? [code];
  const sizeOf = (part: string): number =>
    encoding === "utf-8" ? new TextEncoder().encode(part).length : part.length * unitsOf(0).length;
  // Offsets are counted from the end, so that a byte order mark does not matter.
  const [from, to] = [start, end].map((offset) => bytes.length - sizeOf(text.slice(offset)));
  const inserted = [...ascii].flatMap((character) => unitsOf(character.charCodeAt(0)));
  const result = Uint8Array.from([...bytes.subarray(0, from), ...inserted, ...bytes.subarray(to)]);
  return decodeBytes(result) === text.slice(0, start) + ascii + text.slice(end) ? result : undefined;
}

/** Turns a file's bytes into the text that its author saw, with "\n" line endings. */
export function decodeText(bytes: Uint8Array): string {
  // On millions of lines, `replace` takes five times as long.
  return decodeBytes(bytes).split("\r\n").join("\n").split("\r").join("\n");
}
