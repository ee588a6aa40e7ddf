/** Wraps letters and mods for sending: once, however many guests get them, and off the match's thread. */
import { promisify } from "node:util";
import { constants, gzip } from "node:zlib";
import type { CompiledMod } from "../../../runtime/loader/mod.ts";
import { digest } from "../../../runtime/packs/format.ts";
import { encodeLetter } from "../control-codec.ts";
import type { Letter } from "../protocol.ts";
import { KIND } from "../tick-codec.ts";

export interface WrappedMod {
  /** The SHA-256 of its JSON. */
  readonly digest: string;
  readonly pieces: Promise<Uint8Array[]>;
}

export interface Parcel {
  /** Before it is compressed. */
  readonly bytes: number;
  /** Those that the letter names. */
  readonly mods: readonly WrappedMod[];
  readonly pieces: Promise<Uint8Array[]>;
}

/** Under a second on a modem, so that a long download is never taken for silence. */
export const PIECE_BYTES = 4096;
/** A letter this big holds mods' own data, on which compressing well takes seconds and gains little. */
const HASTY_FROM_BYTES = 8 * 1024 * 1024;

async function piecesOf(bytes: Uint8Array, kind: number): Promise<Uint8Array[]> {
  const level = bytes.length < HASTY_FROM_BYTES ? constants.Z_DEFAULT_COMPRESSION : constants.Z_BEST_SPEED;
  // Each chunk waits for a turn on the match's thread, so there should be few.
  const zipped = await promisify(gzip)(bytes, { level, chunkSize: Math.max(bytes.length >> 3, PIECE_BYTES) });
  const count = Math.ceil(zipped.length / PIECE_BYTES);
  return Array.from({ length: count }, (_, index) =>
    Buffer.concat([
      Buffer.of(index === count - 1 ? kind : KIND.piece),
      zipped.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES),
    ]),
  );
}

export class Post {
  private readonly mods = new WeakMap<object, WrappedMod>();

  /** Before any letter names it. */
  register(mod: CompiledMod): void {
    const json = Buffer.from(JSON.stringify(mod));
    this.mods.set(mod, { digest: digest(json), pieces: piecesOf(json, KIND.mod) });
  }

  wrap(letter: Letter): Parcel {
    const named = new Set<WrappedMod>();
    const bytes = encodeLetter(letter, (value) => {
      const mod = this.mods.get(value);
      if (mod) named.add(mod);
      return mod?.digest;
    });
    return { bytes: bytes.length, mods: [...named], pieces: piecesOf(bytes, KIND.letter) };
  }
}
