/** All output for people goes through here, so that text from a mod or a file cannot inject escape sequences. */
import { once } from "node:events";
import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

/** Control characters, line separators, and characters that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Escapes line breaks and control characters, so that untrusted text cannot forge a line of the CLI's own output. */
export function oneLine(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === "\n" ? "\\n" : character === "\t" ? " " : escaped(character),
  );
}

function write(stream: NodeJS.WriteStream, text: string, style: Style | undefined): void {
  const safe = text.split("\n").map(oneLine).join("\n");
  stream.write(`${style && stream.isTTY && stream.hasColors() ? styleText(style, safe) : safe}\n`);
}

export function print(text = "", style?: Style): void {
  write(process.stdout, text, style);
}

/** Prints to standard error, for remarks that are not part of a command's result. */
export function printNote(text: string): void {
  write(process.stderr, text, "yellow");
}

export function printError(text: string): void {
  write(process.stderr, text, "red");
}

/** `JSON.stringify` leaves some unprintable characters as they are. Escaping them changes nothing for a parser. */
export async function printJson(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) {
    if (!process.stdout.write(piece.replace(UNPRINTABLE, escaped))) await once(process.stdout, "drain");
  }
  process.stdout.write("\n");
}

/** A heading that starts with ">" makes its column line up on the right. */
export function printTable(headings: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [headings.map((heading) => heading.replace(/^>/, "")), ...rows.map((row) => row.map(oneLine))];
  const widths = headings.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  for (const [index, line] of lines.entries()) {
    const cells = line.map((cell, column) =>
      headings[column]?.startsWith(">") ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0),
    );
    print(cells.join("  ").trimEnd(), index === 0 ? "bold" : undefined);
  }
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
