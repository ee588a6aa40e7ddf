/** A loaded mod as plain data. Its handles are addresses, so they hold in any copy of its memory. */
import type { CompiledMod } from "../loader/mod.ts";
import type { Handle } from "../quickjs/api.ts";
import type { MemoryImage } from "../quickjs/wasm-instance.ts";
import type { Description } from "./description.ts";
import type { Failure } from "./sandbox.ts";

export interface SandboxSnapshot {
  /** As its difference from the boot image. A dead sandbox has none. */
  readonly memory: MemoryImage | undefined;
  readonly death: Failure | undefined;
  readonly usedBytes: number;
  readonly collectAtBytes: number;
  readonly opsUntilHeapCheck: number;
}

export interface ProgramSnapshot {
  readonly mod: CompiledMod;
  readonly sandbox: SandboxSnapshot;
  readonly description: Description;
  readonly definition: Handle;
  readonly methods: readonly Handle[];
  readonly shared: readonly (readonly [team: string, memory: Handle])[];
  readonly words: readonly (readonly [text: string, string: Handle])[];
  readonly files: readonly string[];
  readonly random: number;
}

/** A word at a time, since the match waits for it. Both are whole words long, and `base` has a buffer to itself. */
function exclusiveOr(bytes: Uint8Array, base: Uint8Array): Uint8Array {
  const result = new Uint8Array(bytes);
  const [words, baseWords] = [new Int32Array(result.buffer), new Int32Array(base.buffer)];
  const shared = Math.min(words.length, baseWords.length);
  for (let index = 0; index < shared; index++) words[index] = (words[index] as number) ^ (baseWords[index] as number);
  return result;
}

/** Most of a sandbox is as it booted, so this is mostly zeros, which compress to nothing. It is its own inverse. */
export function difference(image: MemoryImage, boot: MemoryImage): MemoryImage {
  return { statics: exclusiveOr(image.statics, boot.statics), heap: exclusiveOr(image.heap, boot.heap) };
}
