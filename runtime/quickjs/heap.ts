/** Measures an instance's heap by reading dlmalloc's free lists. QuickJS's own count misses buffer sizes. */
import { MEMORY_BYTES } from "../common/limits.ts";
import { HEAP_BASE, MALLOC_STATE_ADDRESS } from "./layout.ts";
import type { WasmInstance } from "./wasm-instance.ts";

export const HEAP_BYTES = MEMORY_BYTES - HEAP_BASE;

const STATE = { smallMap: 0, victimSize: 8, topSize: 12, smallBins: 40, treeBins: 304 } as const;
const CHUNK = { size: 4, next: 8, left: 16, right: 20 } as const;
const BINS = 32;
/** More chunks than could fit. The limit keeps the walk finite if a bug in QuickJS has corrupted the heap. */
const MAX_CHUNKS = HEAP_BYTES / 16;

export interface HeapUse {
  readonly usedBytes: number;
  /** How many free chunks were read. The caller charges an op for each. */
  readonly chunks: number;
}

export function measureHeap(wasm: WasmInstance): HeapUse {
  const state = (offset: number): number => wasm.word(MALLOC_STATE_ADDRESS + offset);
  let free = state(STATE.victimSize) + state(STATE.topSize);
  let chunks = 0;
  const addList = (first: number, end: number): void => {
    let chunk = first;
    do {
      free += wasm.word(chunk + CHUNK.size) & ~7;
      chunk = wasm.word(chunk + CHUNK.next);
    } while (++chunks < MAX_CHUNKS && chunk !== end);
  };

  const trees: number[] = [];
  for (let bin = 0; bin < BINS; bin++) {
    const head = MALLOC_STATE_ADDRESS + STATE.smallBins + bin * 8;
    if (state(STATE.smallMap) & (1 << bin)) addList(wasm.word(head + CHUNK.next), head);
    trees.push(state(STATE.treeBins + bin * 4));
  }
  for (let node = trees.pop(); node !== undefined && chunks < MAX_CHUNKS; node = trees.pop()) {
    if (node === 0) continue;
    addList(node, node);
    trees.push(wasm.word(node + CHUNK.left), wasm.word(node + CHUNK.right));
  }
  return { usedBytes: wasm.heapEnd - HEAP_BASE - free, chunks };
}
