/** Wraps letters and mods for sending: once, however many guests get them, and off the match's thread. */
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { CompiledMod } from "../../../runtime/loader/mod.ts";
import { encodeLetter } from "../letters.ts";
import type { Letter } from "../protocol.ts";

export interface WrappedMod {
  /** The SHA-256 of its JSON. */
  readonly digest: string;
  readonly zipped: Promise<Uint8Array>;
}

export interface Parcel {
  /** Those that the letter names. */
  readonly mods: readonly WrappedMod[];
  readonly zipped: Promise<Uint8Array>;
}

const zip = promisify(gzip);

export class Post {
  private readonly mods = new WeakMap<object, WrappedMod>();

  /** Before any letter names it. */
  register(mod: CompiledMod): void {
    const json = JSON.stringify(mod);
    this.mods.set(mod, { digest: createHash("sha256").update(json).digest("hex"), zipped: zip(json) });
  }

  wrap(letter: Letter): Parcel {
    const named = new Set<WrappedMod>();
    const bytes = encodeLetter(letter, (value) => {
      const mod = this.mods.get(value);
      if (mod) named.add(mod);
      return mod?.digest;
    });
    return { mods: [...named], zipped: zip(bytes) };
  }
}
