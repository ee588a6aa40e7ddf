/** Compiles a mod synchronously, which needs a static import of the compiler of `"use fast"` functions. */

import { compileFunctions } from "../compiler/index.ts";
import { asksForCompiler, compileFiles } from "./compile-files.ts";
import type { CompiledMod, ModSource } from "./mod.ts";

/** Never throws on bad input. A mod that cannot be compiled has its `problem` set, which loading then reports. */
export function compileMod(source: ModSource): CompiledMod {
  return compileSource(source, false);
}

/** @param isTraced Has the mod's compiled functions count what each of their lines costs. */
export function compileSource(source: ModSource, isTraced: boolean): CompiledMod {
  return compileFiles(source, asksForCompiler(source) ? (sources) => compileFunctions(sources, isTraced) : undefined);
}
