/**
 * `rocketthink/runtime`: sandboxed, budgeted, hot-reloaded guidance mods for any 2D game, in Node or a
 * browser. Everything exported here is kept in every later release.
 */

import { loadEngine } from "./sandbox/engine.ts";
import { ModRuntime, type Runtime, type RuntimeOptions } from "./scheduler/mod-runtime.ts";

export type { Fault, LogLine } from "./diagnostics/fault-log.ts";
export { compileMod } from "./loader/compile.ts";
export { linkMod } from "./loader/link.ts";
export type { CompiledMod, ModSource } from "./loader/mod.ts";
export type { ParamValues } from "./loader/params.ts";
export type { Airframe } from "./sandbox/description.ts";
export type { Runtime, RuntimeOptions, Split } from "./scheduler/mod-runtime.ts";
export type { ModReport } from "./scheduler/report.ts";
export { createFragments, createRocket } from "./world/rocket.ts";
export { steer } from "./world/steering.ts";
export type { Body, Limits, Outcome, Rect, Rocket, World } from "./world/types.ts";
export { bounce, stick } from "./world/wall-contact.ts";

/** Starts a runtime for one match. Only the first call on a thread has to compile QuickJS. */
export async function createRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  return new ModRuntime(await loadEngine(), options);
}
