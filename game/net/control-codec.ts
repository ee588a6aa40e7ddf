/**
 * Encodes control messages as CBOR. A mod is written as its digest, because a guest needs each version only once. A
 * guest's match must equal the host's to the bit, so the two kinds of value that plain CBOR would change, -0 and
 * strings with lone surrogates, get encoders of their own.
 */

import { decode, encode, Token, Type } from "cborg";
import type { CompiledMod } from "#runtime";
import type { ControlMessage } from "./protocol.ts";

const TAG = { mod: 80_000, illFormedText: 80_001 } as const;
const LONE_SURROGATE = /\p{Cs}/u;

const tagged = (tag: number, text: string): Token[] => [new Token(Type.tag, tag), new Token(Type.string, text)];

/** @param digestOf Returns a mod's digest, or undefined for any other object. */
export function encodeControl(message: ControlMessage, digestOf: (value: object) => string | undefined): Uint8Array {
  return encode(message, {
    // The order of a mod's params is visible to the mod, so keys are not sorted.
    mapSorter: () => 0,
    typeEncoders: {
      number: (value: number) => (Object.is(value, -0) ? [new Token(Type.float, value)] : null),
      string: (text: string) => (LONE_SURROGATE.test(text) ? tagged(TAG.illFormedText, JSON.stringify(text)) : null),
      Object(value: object): Token[] | null {
        const digest = digestOf(value);
        return digest === undefined ? null : tagged(TAG.mod, digest);
      },
    },
    float64: true,
  });
}

export function decodeControl(bytes: Uint8Array, findMod: (digest: string) => CompiledMod): ControlMessage {
  return decode(bytes, {
    tags: {
      [TAG.mod]: (content) => findMod(content() as string),
      [TAG.illFormedText]: (content) => JSON.parse(content() as string),
    },
  });
}
