import { defaultName, MAX_NAME_LENGTH } from "../protocol.ts";

/** Control characters, characters that are invisible or reorder text, and lone surrogates. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu;
/** Matches more than two combining marks in a row, because a tall stack of accents would spill over other lines. */
const EXTRA_MARKS = /(\p{M}{2})\p{M}+/gu;

const truncate = (text: string, length: number): string => [...text].slice(0, length).join("").trim();

/** Returns a short, single line of visible text that differs from every name in `taken`, ignoring case. */
export function chooseName(wanted: string, taken: readonly string[], isHost = false): string {
  const clean = wanted.replace(/\s/g, " ").replace(INVISIBLE, "").normalize("NFC").replace(EXTRA_MARKS, "$1");
  const base = truncate(clean.replace(/ +/g, " ").trim(), MAX_NAME_LENGTH) || defaultName(isHost);
  const isTaken = (name: string): boolean => taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = base;
  for (let count = 2; isTaken(name); count++) name = `${truncate(base, MAX_NAME_LENGTH - 3)} ${count}`;
  return name;
}
