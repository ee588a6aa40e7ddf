/**
 * Encodes control messages and mods for sending. Each is encoded once, however many guests receive it, and is
 * compressed off the match's thread.
 */

import { promisify } from "node:util";
import { constants, gzip } from "node:zlib";
import { type CompiledMod, digest } from "#runtime";
import { encodeControl } from "../control-codec.ts";
import type { ControlMessage } from "../protocol.ts";
import { MESSAGE_KIND } from "../tick-codec.ts";

export interface EncodedMod {
  /** The SHA-256 of the mod's JSON. */
  readonly digest: string;
  readonly chunks: Promise<Uint8Array[]>;
}

export interface EncodedMessage {
  /** The size of the message before compression. */
  readonly bytes: number;
  /** The mods that the message refers to by digest. */
  readonly mods: readonly EncodedMod[];
  readonly chunks: Promise<Uint8Array[]>;
}

/** A chunk takes under a second on a modem, so a guest never times out during a long download. */
export const CHUNK_BYTES = 4096;
/** A message this big is mostly mods' own data, on which good compression takes seconds and gains little. */
const FAST_COMPRESSION_BYTES = 8 * 1024 * 1024;

async function chunksOf(bytes: Uint8Array, kind: number): Promise<Uint8Array[]> {
  const level = bytes.length < FAST_COMPRESSION_BYTES ? constants.Z_DEFAULT_COMPRESSION : constants.Z_BEST_SPEED;
  // zlib returns to the match's thread for each buffer of output, so large buffers mean fewer waits.
  const zipped = await promisify(gzip)(bytes, { level, chunkSize: Math.max(bytes.length >> 3, CHUNK_BYTES) });
  const count = Math.ceil(zipped.length / CHUNK_BYTES);
  return Array.from({ length: count }, (_, index) =>
    Buffer.concat([
      Buffer.of(index === count - 1 ? kind : MESSAGE_KIND.chunk),
      zipped.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
    ]),
  );
}

export class MessageEncoder {
  private readonly mods = new WeakMap<object, EncodedMod>();

  /** Call before encoding any message that refers to the mod. */
  register(mod: CompiledMod): void {
    const json = Buffer.from(JSON.stringify(mod));
    this.mods.set(mod, { digest: digest(json), chunks: chunksOf(json, MESSAGE_KIND.mod) });
  }

  encode(message: ControlMessage): EncodedMessage {
    const named = new Set<EncodedMod>();
    const bytes = encodeControl(message, (value) => {
      const mod = this.mods.get(value);
      if (mod) named.add(mod);
      return mod?.digest;
    });
    return { bytes: bytes.length, mods: [...named], chunks: chunksOf(bytes, MESSAGE_KIND.message) };
  }
}
