/**
 * Letters as bytes: a length, JSON, and then any sandboxes' memory. What JSON cannot hold is written as a
 * string with a mark in front. So is a mod, by its digest, since a guest needs each version only once.
 */
import { concat } from "../../runtime/common/bytes.ts";
import type { CompiledMod } from "../../runtime/loader/mod.ts";
import type { Letter } from "./protocol.ts";

const MARK = { any: "~", text: "~t", number: "~n", bytes: "~b", mod: "~m" } as const;
const LENGTH_BYTES = 4;

/** @param digestOf Gives undefined for anything but a mod. */
export function encodeLetter(letter: Letter, digestOf: (value: object) => string | undefined): Uint8Array {
  const blobs: Uint8Array[] = [];
  const json = JSON.stringify(letter, (_key, value: unknown) => {
    if (typeof value === "string") return value.startsWith(MARK.any) ? MARK.text + value : value;
    if (Object.is(value, -0)) return `${MARK.number}-0`;
    if (typeof value === "number") return Number.isFinite(value) ? value : MARK.number + value;
    if (value instanceof Uint8Array) {
      blobs.push(value);
      return MARK.bytes + value.length;
    }
    const digest = typeof value === "object" && value !== null ? digestOf(value) : undefined;
    return digest === undefined ? value : MARK.mod + digest;
  });
  const text = new TextEncoder().encode(json);
  const bytes = concat([new Uint8Array(LENGTH_BYTES), text, ...blobs]);
  new DataView(bytes.buffer).setUint32(0, text.length);
  return bytes;
}

export function decodeLetter(bytes: Uint8Array, findMod: (digest: string) => CompiledMod): Letter {
  let at = LENGTH_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(LENGTH_BYTES, at)), (_key, value: unknown) => {
    if (typeof value !== "string" || !value.startsWith(MARK.any)) return value;
    const [mark, rest] = [value.slice(0, MARK.text.length), value.slice(MARK.text.length)];
    if (mark === MARK.text) return rest;
    if (mark === MARK.number) return Number(rest);
    if (mark === MARK.mod) return findMod(rest);
    at += Number(rest);
    return bytes.subarray(at - Number(rest), at);
  });
}
