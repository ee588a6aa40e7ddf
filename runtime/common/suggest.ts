/** The Damerau–Levenshtein distance (optimal string alignment): swapping adjacent letters counts as one edit. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const isSwap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const substitution = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, substitution, isSwap ? at(i - 2, j - 2) + 1 : j + i));
    }
  }
  return at(a.length, b.length);
}

/** Nobody mistypes a name this long, and comparing costs the square of the length. */
const MAX_WORD_LENGTH = 100;
const MAX_LISTED = 24;

/** The candidate that `word` was most likely meant to be, if any is close. */
export function closestMatch(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > MAX_WORD_LENGTH) return undefined;
  const typed = word.toLowerCase();
  let best: string | undefined;
  // Any one letter is one edit from any other, so that is no sign of a typing mistake.
  let bestDistance = Math.min(Math.max(1, Math.floor(word.length / 3)) + 1, word.length);
  const abbreviated: string[] = [];
  for (const candidate of candidates) {
    if (candidate.length > MAX_WORD_LENGTH) continue;
    const known = candidate.toLowerCase();
    if (typed !== "" && known.startsWith(typed)) abbreviated.push(candidate);
    const isPrefix = typed.length > 3 && known.startsWith(typed);
    const distance = Math.min(editDistance(typed, known), isPrefix ? 1 : Number.POSITIVE_INFINITY);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best ?? (abbreviated.length === 1 ? abbreviated[0] : undefined);
}

/** Returns the name that `word` is, in any letter case, or else the word itself. */
export function spellingOf(word: string, names: readonly string[]): string {
  return names.includes(word) ? word : (names.find((name) => name.toLowerCase() === word.toLowerCase()) ?? word);
}

/** Returns a sentence to follow an "unknown name" error: the closest match, or else a list of the valid names. */
export function suggest(word: string, candidates: Iterable<string>): string {
  const known = [...candidates];
  const near = closestMatch(word, known);
  if (near !== undefined) return `Did you mean "${near}"?`;
  if (known.length === 0) return "There are none.";
  return `Choose from: ${known.slice(0, MAX_LISTED).join(", ")}${known.length > MAX_LISTED ? ", …" : "."}`;
}
