/** Answers QuickJS's requests for modules from a mod's files in memory. */

import { InputError, type Problem } from "../common/errors.ts";
import { LOAD_OPS, LOAD_STEP, MAX_SOURCE_BYTES } from "../common/limits.ts";
import type { Program } from "../common/program.ts";
import { resolveImport } from "../loader/imports.ts";
import { type CompiledMod, moduleOf } from "../loader/mod.ts";
import type { QuickJsApi } from "../quickjs/index.ts";

/** The prefix of the runtime's own modules. This is why no mod may have the id "rocketthink". */
export const HOST_MODULES = "rocketthink/";
/** QuickJS's resolver cannot fail, so a refused import resolves to this module, which throws. */
const REFUSED = `${HOST_MODULES}refused`;
const RESOLVE_OPS = 2000;
/** A refusal is expensive, because its message needs a search of the source and a spelling suggestion. */
const REFUSAL_OPS = 500_000;

export function loadAllowance(mod: CompiledMod): number {
  const texts = [mod, ...(mod.libraries ?? [])].flatMap(({ source }) => Object.values(source.files));
  const characters = Math.min(
    texts.reduce((sum, { length }) => sum + length, 0),
    MAX_SOURCE_BYTES,
  );
  return LOAD_OPS + Math.floor(characters / LOAD_STEP.characters) * LOAD_STEP.ops;
}

export class ModuleLoader {
  readonly loaded: string[] = [];
  /** The compiled functions of the mod and of its libraries. */
  readonly programs: readonly Program[];
  private problem: Problem | undefined;

  constructor(private readonly mod: CompiledMod) {
    this.programs = [mod, ...(mod.libraries ?? [])].flatMap(({ program }) => program ?? []);
  }

  get hasProblem(): boolean {
    return this.problem !== undefined;
  }

  /**
   * Returns the first failed import since the last call. This is more informative than the error that QuickJS throws.
   */
  takeProblem(): Problem | undefined {
    const { problem } = this;
    this.problem = undefined;
    return problem;
  }

  resolve(meter: QuickJsApi["meter"], importer: string, specifier: string): string {
    meter.spend(RESOLVE_OPS + specifier.length * 8);
    if (meter.opsLeft() < 0) return REFUSED;
    try {
      const name = importer.startsWith(HOST_MODULES) ? specifier : resolveImport(this.mod, importer, specifier);
      const module = moduleOf(this.mod, name);
      if (!module || "code" in module) return name;
      this.problem ??= module.problem;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      meter.spend(REFUSAL_OPS);
      this.problem ??= error.toProblem();
    }
    return REFUSED;
  }

  read(name: string): string {
    const module = moduleOf(this.mod, name);
    if (!module || !("code" in module)) return 'throw new Error("That import was refused.");';
    this.loaded.push(name);
    // QuickJS takes source as a C string, which a NUL would cut short.
    return module.code.replaceAll("\0", "\\0");
  }
}
