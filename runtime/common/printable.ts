/** Makes text from a mod or a file safe to print in a terminal. */

/** Control characters, line separators, and characters that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** The escapes are JSON's, so a JSON text keeps its meaning. */
export function escapeUnprintable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Escapes line breaks too, so that untrusted text cannot forge a line of the program's own output. */
export function oneLine(text: string): string {
  return escapeUnprintable(text.replaceAll("\n", "\\n").replaceAll("\t", " "));
}

export function printable(text: string): string {
  return text.split("\n").map(oneLine).join("\n");
}
