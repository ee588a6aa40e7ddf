/**
 * Puts functions with similar code next to each other, which makes the deflated module about 4% smaller. Deflate finds
 * a repeat only within the last 32 KiB, and the compiler orders functions by how often they are called.
 */

import { concat } from "../../common/bytes.ts";
import type { WasmFunction, WasmModule } from "./wasm-binary.ts";

/** An index below this takes one byte. The functions that have one are those called most, so each keeps one. */
const SHORT_INDICES = 128;
/** Two functions are similar as far as they share n-grams: runs of this many bytes. */
const GRAM_BYTES = 6;
/** An n-gram that is in more functions than this is likely to be in deflate's window under any order. */
const MAX_HOLDERS = 24;
/** The distance in bytes over which a placed function's pull on similar ones falls to a half. */
const HALF_LIFE_BYTES = 16_384;

interface Candidate {
  readonly index: number;
  readonly size: number;
  readonly grams: ReadonlySet<number>;
  /** How much it has in common with the functions that were placed last. */
  score: number;
}

function candidateOf({ index, instructions }: WasmFunction): Candidate {
  const code = Buffer.from(concat(instructions.map(({ bytes }) => bytes)));
  const grams = new Set<number>();
  for (let at = 0; at + GRAM_BYTES <= code.length; at++) grams.add(code.readUIntLE(at, GRAM_BYTES));
  return { index, size: code.length, grams, score: 0 };
}

/** A greedy nearest-neighbour order. It uses only exact operations, so that every machine builds the same module. */
function orderBySimilarity(candidates: readonly Candidate[]): number[] {
  const holders = new Map<number, Candidate[]>();
  for (const candidate of candidates)
    for (const gram of candidate.grams) if (!holders.get(gram)?.push(candidate)) holders.set(gram, [candidate]);
  const left = [...candidates];
  const order: number[] = [];
  while (left.length > 0) {
    const placed = left.reduce((best, other) => (other.score / other.size > best.score / best.size ? other : best));
    left.splice(left.indexOf(placed), 1);
    order.push(placed.index);
    for (const other of left) other.score *= HALF_LIFE_BYTES / (HALF_LIFE_BYTES + placed.size);
    for (const gram of placed.grams) {
      const similar = holders.get(gram) as Candidate[];
      if (similar.length <= MAX_HOLDERS) for (const other of similar) other.score += 1 / similar.length;
    }
  }
  return order;
}

/** Call last, since it changes the indices that `layout.ts` gives. Entries of the function table keep their places. */
export function orderFunctions(module: WasmModule): void {
  const candidates = module.functions().map(candidateOf);
  const short = candidates.filter(({ index }) => index < SHORT_INDICES);
  module.reorderFunctions([short, candidates.slice(short.length)].flatMap(orderBySimilarity));
}
