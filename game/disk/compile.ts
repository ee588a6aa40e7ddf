/** Compiles a mod, unless the build has. Compiling the shipped mods would take a third of a second at each start. */

import { existsSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { type CompiledMod, compileWithTimeout, type ModSource } from "#runtime";

/** The file is beside the built code only, so the source never uses what an older compiler made. */
const BUILT = new URL(/* @vite-ignore */ "shipped-mods.json", import.meta.url);
const built: readonly CompiledMod[] = existsSync(BUILT) ? JSON.parse(readFileSync(BUILT, "utf8")) : [];

/** Whether any of the mod's files does not compile, as one that is half written seldom does. */
export const isBroken = ({ problem, modules }: CompiledMod): boolean =>
  problem !== undefined || Object.values(modules).some((module) => "problem" in module);

export function compileUnlessBuilt(source: ModSource): CompiledMod {
  return built.find((mod) => isDeepStrictEqual(mod.source, source)) ?? compileWithTimeout(source);
}
