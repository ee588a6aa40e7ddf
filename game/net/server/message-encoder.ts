/** Wraps letters and mods for sending: once, however many guests get them, and off the match's thread. */

import { promisify } from "node:util";
import { constants, gzip } from "node:zlib";
import { type CompiledMod, digest } from "#runtime";
import { encodeControl } from "../control-codec.ts";
import type { ControlMessage } from "../protocol.ts";
import { KIND } from "../tick-codec.ts";

export interface EncodedMod {
  /** The SHA-256 of its JSON. */
  readonly digest: string;
  readonly chunks: Promise<Uint8Array[]>;
}

export interface EncodedMessage {
  /** Before it is compressed. */
  readonly bytes: number;
  /** Those that the letter names. */
  readonly mods: readonly EncodedMod[];
  readonly chunks: Promise<Uint8Array[]>;
}

/** Under a second on a modem, so that a long download is never taken for silence. */
export const CHUNK_BYTES = 4096;
/** A letter this big holds mods' own data, on which compressing well takes seconds and gains little. */
const HASTY_FROM_BYTES = 8 * 1024 * 1024;

async function chunksOf(bytes: Uint8Array, kind: number): Promise<Uint8Array[]> {
  const level = bytes.length < HASTY_FROM_BYTES ? constants.Z_DEFAULT_COMPRESSION : constants.Z_BEST_SPEED;
  // Each chunk waits for a turn on the match's thread, so there should be few.
  const zipped = await promisify(gzip)(bytes, { level, chunkSize: Math.max(bytes.length >> 3, CHUNK_BYTES) });
  const count = Math.ceil(zipped.length / CHUNK_BYTES);
  return Array.from({ length: count }, (_, index) =>
    Buffer.concat([
      Buffer.of(index === count - 1 ? kind : KIND.chunk),
      zipped.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
    ]),
  );
}

export class MessageEncoder {
  private readonly mods = new WeakMap<object, EncodedMod>();

  /** Before any letter names it. */
  register(mod: CompiledMod): void {
    const json = Buffer.from(JSON.stringify(mod));
    this.mods.set(mod, { digest: digest(json), chunks: chunksOf(json, KIND.mod) });
  }

  encode(message: ControlMessage): EncodedMessage {
    const named = new Set<EncodedMod>();
    const bytes = encodeControl(message, (value) => {
      const mod = this.mods.get(value);
      if (mod) named.add(mod);
      return mod?.digest;
    });
    return { bytes: bytes.length, mods: [...named], chunks: chunksOf(bytes, KIND.message) };
  }
}
