/** Loads a mod in a sandbox of its own, outside any match. */

import type { CompiledMod } from "../loader/mod.ts";
import type { ParamValues } from "../loader/params.ts";
import type { MemoryImage } from "../quickjs/index.ts";
import type { Engine } from "../sandbox/engine.ts";
import { ModRuntime } from "./mod-runtime.ts";
import type { ModReport } from "./report.ts";

function loadAlone<Result>(engine: Engine, mod: CompiledMod, read: (runtime: ModRuntime) => Result): Result {
  const runtime = new ModRuntime(engine, {});
  runtime.load(mod);
  const result = read(runtime);
  runtime.close();
  return result;
}

/** What a mod declares, and whether it loads at all. */
export function tryLoad(engine: Engine, mod: CompiledMod, tuned: ParamValues = {}): ModReport {
  return loadAlone(engine, mod, (runtime) => {
    runtime.setParams(mod.source.id, tuned);
    return runtime.mod(mod.source.id) as ModReport;
  });
}

/** The sandbox's memory as a snapshot would hold it straight after loading. Undefined if the mod does not load. */
export function memoryAfterLoad(engine: Engine, mod: CompiledMod): MemoryImage | undefined {
  return loadAlone(engine, mod, (runtime) => runtime.snapshot().mods[0]?.[1].instance?.sandbox.memory);
}
