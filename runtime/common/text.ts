import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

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

/** Turns a file's bytes into the text that its author saw, with "\n" line endings. */
export function decodeText(bytes: Uint8Array): string {
  // On millions of lines, `replace` takes five times as long.
  return decodeBytes(bytes).split("\r\n").join("\n").split("\r").join("\n");
}
