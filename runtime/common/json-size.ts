/** Refuses JSON that would take too much memory or time to parse, in one pass over its text that builds nothing. */

import { InputError, inFile } from "./errors.ts";

/** What each part of a text costs. A unit is roughly one word of V8's heap, or the time to fill one. */
export interface JsonCosts {
  readonly item: number;
  readonly line: number;
  /** An escape in a string, or a space in a long run of spaces. */
  readonly piece: number;
  /** Taken off for a key that was seen before, as such a property adds only a word to its object. */
  readonly repeatedKey: number;
  readonly limit: number;
}

/** A float in a mixed list is boxed, and a key that no object has had before makes a new hidden class. */
const COST = { float: 2, string: 4, container: 8, newKey: 30 } as const;
const LONG_RUN = 200;
const FNV_PRIME = 16_777_619;
const CODE = {
  quote: 34,
  backslash: 92,
  slash: 47,
  comma: 44,
  colon: 58,
  point: 46,
  list: 91,
  object: 123,
  line: 10,
  space: 32,
} as const;

function endOfComment(text: string, start: number): number {
  const closer = text[start + 1] === "*" ? "*/" : text[start + 1] === "/" ? "\n" : "";
  const end = closer ? text.indexOf(closer, start + 2) : start;
  return end < 0 ? text.length : end + Math.max(0, closer.length - 1);
}

export function checkJsonSize(file: string, text: string, { item, line, piece, repeatedKey, limit }: JsonCosts): void {
  const keyHashes = new Set<number>();
  let cost = 0;
  let hash = 0;
  let spaces = 0;
  for (let at = 0; at < text.length && cost <= limit; at++) {
    const code = text.charCodeAt(at);
    spaces = code <= CODE.space ? spaces + 1 : 0;
    if (code === CODE.comma) cost += item;
    else if (code === CODE.line) cost += line;
    else if (spaces > LONG_RUN) cost += piece;
    else if (code === CODE.point) cost += COST.float;
    else if (code === CODE.list || code === CODE.object) cost += COST.container;
    else if (code === CODE.slash) {
      at = endOfComment(text, at);
      cost += line;
    } else if (code === CODE.colon) {
      cost += keyHashes.has(hash) ? -repeatedKey : COST.newKey;
      keyHashes.add(hash);
    } else if (code === CODE.quote) {
      cost += COST.string;
      for (hash = 0, at++; at < text.length && text.charCodeAt(at) !== CODE.quote; at++) {
        hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
        if (text.charCodeAt(at) !== CODE.backslash) continue;
        cost += piece;
        at++;
      }
    }
  }
  if (cost > limit) throw new InputError("It has too many values or lines to be read.", inFile(file));
}
