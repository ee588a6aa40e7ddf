/** Refuses JSON that would take too much memory or time to parse, in one pass over its text that builds nothing. */

import { InputError, inFile } from "./errors.ts";

/** Roughly the words of V8's heap that each part of a value takes. A float in a mixed list is boxed. */
const WORDS = { item: 1, float: 2, string: 4, container: 8, newKey: 30 } as const;
const [QUOTE, BACKSLASH, SLASH, COMMA, COLON, POINT, LIST, OBJECT] = [...'"\\/,:.[{'].map((mark) => mark.charCodeAt(0));

function endOfComment(text: string, start: number): number {
  const closer = text[start + 1] === "*" ? "*/" : text[start + 1] === "/" ? "\n" : "";
  const end = closer ? text.indexOf(closer, start + 2) : start;
  return end < 0 ? text.length : end + Math.max(0, closer.length - 1);
}

export function checkJsonSize(file: string, text: string, maxWords: number): void {
  const keyHashes = new Set<number>();
  let words = 0;
  let hash = 0;
  for (let at = 0; at < text.length && words <= maxWords; at++) {
    const code = text.charCodeAt(at);
    if (code === COMMA) words += WORDS.item;
    else if (code === POINT) words += WORDS.float;
    else if (code === LIST || code === OBJECT) words += WORDS.container;
    else if (code === SLASH) at = endOfComment(text, at);
    else if (code === COLON && !keyHashes.has(hash)) {
      keyHashes.add(hash);
      words += WORDS.newKey;
    } else if (code === QUOTE) {
      words += WORDS.string;
      for (hash = 0, at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++) {
        hash = (Math.imul(hash, 8191) + text.charCodeAt(at)) >> 1;
        if (text.charCodeAt(at) === BACKSLASH) at++;
      }
    }
  }
  if (words > maxWords)
    throw new InputError(
      `It has too many values: reading it would pass the limit of ${(maxWords * 8) / 1e6} MB.`,
      inFile(file),
    );
}
