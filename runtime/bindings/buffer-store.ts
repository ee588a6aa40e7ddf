import { Hash } from "../common/hash.ts";
import { MEMORY_BYTES } from "../common/limits.ts";

/** Room for a full heap of buffers, and for the initial values of both versions. */
const CAPACITY_BYTES = 3 * MEMORY_BYTES;
/** What a chunk costs the host beyond its bytes. Counting it bounds a flood of empty chunks too. */
const CHUNK_OVERHEAD_BYTES = 256;

/** Holds the bytes of typed arrays during state migration. Passing them through JSON would cost far more. */
export class BufferStore {
  private readonly sealed = new Map<string, Uint8Array[]>();
  private chunks: Uint8Array[] = [];
  private hash = new Hash();
  private room = CAPACITY_BYTES;

  put(chunk: Uint8Array): void {
    this.room -= chunk.length + CHUNK_OVERHEAD_BYTES;
    if (this.room < 0) return;
    const padded = new Uint8Array(Math.ceil(chunk.length / 4) * 4);
    padded.set(chunk);
    this.hash.words(new Int32Array(padded.buffer));
    this.chunks.push(padded);
  }

  /** Equal contents get equal keys, which lets initial values be compared. Returns "" if the store is full. */
  seal(): string {
    this.room -= CHUNK_OVERHEAD_BYTES;
    const key = this.room < 0 ? "" : this.hash.toString();
    if (key) this.sealed.set(key, this.chunks);
    this.dropUnsealed();
    return key;
  }

  dropUnsealed(): void {
    this.chunks = [];
    this.hash = new Hash();
  }

  chunk(key: string, index: number): Uint8Array | undefined {
    return this.sealed.get(key)?.[index];
  }
}
