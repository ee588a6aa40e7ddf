import type { CompiledMod } from "../loader/mod.ts";
import type { Engine } from "../sandbox/engine.ts";
import { ModRuntime } from "./mod-runtime.ts";
import type { ModReport } from "./report.ts";

/** Loads a mod in a sandbox of its own, to learn what it declares and whether it loads at all. */
export function tryLoad(engine: Engine, mod: CompiledMod): ModReport {
  const host = new ModRuntime(engine, {});
  host.load(mod);
  const report = host.mod(mod.source.id) as ModReport;
  host.close();
  return report;
}
