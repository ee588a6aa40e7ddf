import { Hash } from "../common/hash.ts";

/** A copy of all of a wasm instance's state between two calls. Both parts are a whole number of words long. */
export interface MemoryImage {
  readonly statics: Uint8Array;
  readonly heap: Uint8Array;
}

/** Works a word at a time, because the match waits for it. `base` must start at the beginning of its buffer. */
function xor(bytes: Uint8Array, base: Uint8Array): Uint8Array {
  const result = new Uint8Array(bytes);
  const [words, baseWords] = [new Int32Array(result.buffer), new Int32Array(base.buffer)];
  const shared = Math.min(words.length, baseWords.length);
  for (let index = 0; index < shared; index++) words[index] = (words[index] as number) ^ (baseWords[index] as number);
  return result;
}

/** An XOR delta, which is its own inverse. Against the boot image it is mostly zeros, and so compresses well. */
export function xorImages(image: MemoryImage, base: MemoryImage): MemoryImage {
  return { statics: xor(image.statics, base.statics), heap: xor(image.heap, base.heap) };
}

export function hashImage({ statics, heap }: MemoryImage): string {
  return new Hash().words(new Int32Array(statics.buffer)).words(new Int32Array(heap.buffer)).toString();
}
