import { MAX_NAME_LENGTH } from "../protocol.ts";

/** Control characters, those that are invisible or reorder text, and halves of a pair. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu;
/** A tall stack of accents would spill over other lines. */
const EXTRA_MARKS = /(\p{M}{2})\p{M}+/gu;

const cut = (text: string, length: number): string => [...text].slice(0, length).join("").trim();

/** One short line of visible text that is none of `taken`, in any case. */
export function chooseName(wanted: string, taken: readonly string[]): string {
  const clean = wanted.replace(/\s/g, " ").replace(UNSEEN, "").normalize("NFC").replace(EXTRA_MARKS, "$1");
  const base = cut(clean.replace(/ +/g, " ").trim(), MAX_NAME_LENGTH) || "Guest";
  const isTaken = (name: string): boolean => taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = base;
  for (let count = 2; isTaken(name); count++) name = `${cut(base, MAX_NAME_LENGTH - 3)} ${count}`;
  return name;
}
