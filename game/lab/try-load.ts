import type { CompiledMod } from "../../runtime/loader/mod.ts";
import { ModHost } from "../../runtime/mod-host.ts";
import type { Engine } from "../../runtime/sandbox/engine.ts";
import type { ModReport } from "../../runtime/watchdog/report.ts";

/** Loads a mod in a sandbox of its own, to learn what it declares and whether it loads at all. */
export function tryLoad(engine: Engine, mod: CompiledMod): ModReport {
  const host = new ModHost(engine, {});
  host.load(mod);
  const report = host.mod(mod.source.id) as ModReport;
  host.close();
  return report;
}
