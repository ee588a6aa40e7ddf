import { Hash } from "../common/hash.ts";
import { MEMORY_BYTES } from "../common/limits.ts";

/** Room for a full heap of buffers, and for the initial values of both versions. */
const CAPACITY_BYTES = 3 * MEMORY_BYTES;
/** What keeping a piece costs the host beyond its bytes, so that a flood of empty ones is bounded too. */
const PIECE_OVERHEAD_BYTES = 256;

/** Holds the bytes of typed arrays during a reload, which would cost far more to pass through JSON. */
export class Luggage {
  private readonly sealed = new Map<string, Uint8Array[]>();
  private pieces: Uint8Array[] = [];
  private hash = new Hash();
  private room = CAPACITY_BYTES;

  put(piece: Uint8Array): void {
    this.room -= piece.length + PIECE_OVERHEAD_BYTES;
    if (this.room < 0) return;
    const padded = new Uint8Array(Math.ceil(piece.length / 4) * 4);
    padded.set(piece);
    for (const word of new Int32Array(padded.buffer)) this.hash.word(word);
    this.pieces.push(padded);
  }

  /** Equal contents get equal keys, which lets initial values be compared. Empty when there was no room. */
  seal(): string {
    this.room -= PIECE_OVERHEAD_BYTES;
    const key = this.room < 0 ? "" : this.hash.toString();
    if (key) this.sealed.set(key, this.pieces);
    this.dropUnsealed();
    return key;
  }

  dropUnsealed(): void {
    this.pieces = [];
    this.hash = new Hash();
  }

  piece(key: string, index: number): Uint8Array | undefined {
    return this.sealed.get(key)?.[index];
  }
}
