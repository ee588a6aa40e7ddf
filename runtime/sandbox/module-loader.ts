/** Answers QuickJS's requests for modules from a mod's files in memory. */

import { InputError, type Problem } from "../common/errors.ts";
import { resolveImport } from "../loader/imports.ts";
import { type CompiledMod, moduleOf } from "../loader/mod.ts";
import type { Machine } from "../quickjs/wasm-instance.ts";

/** The host's own modules have names under this, which is why no mod may have it as an id. */
export const HOST_MODULES = "rocketthink/";
/** The engine has no way to refuse an import, so it is given this module, which throws. */
const REFUSED = `${HOST_MODULES}refused`;
const RESOLVE_OPS = 2000;
/** Wording a refusal searches the source and compares names. */
const REFUSAL_OPS = 500_000;

export class ModuleLoader {
  readonly loaded: string[] = [];
  private readonly mod: CompiledMod;
  private problem: Problem | undefined;

  constructor(mod: CompiledMod) {
    this.mod = mod;
  }

  /** The first import that failed since the last call. It says more than the error that the engine then throws. */
  takeProblem(): Problem | undefined {
    const { problem } = this;
    this.problem = undefined;
    return problem;
  }

  resolve(machine: Machine, importer: string, specifier: string): string {
    machine.spend(RESOLVE_OPS + specifier.length * 8);
    if (machine.opsLeft() < 0) return REFUSED;
    try {
      const name = importer.startsWith(HOST_MODULES) ? specifier : resolveImport(this.mod, importer, specifier);
      const module = moduleOf(this.mod, name);
      if (!module || "code" in module) return name;
      this.problem ??= module.problem;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      machine.spend(REFUSAL_OPS);
      this.problem ??= error.toProblem();
    }
    return REFUSED;
  }

  read(name: string): string {
    const module = moduleOf(this.mod, name);
    if (!module || !("code" in module)) return 'throw new Error("That import was refused.");';
    this.loaded.push(name);
    // The engine takes source as a C string.
    return module.code.replaceAll("\0", "\\0");
  }
}
