/**
 * `rocketthink/runtime`: sandboxed, budgeted, hot-reloaded guidance mods for any 2D game, in Node or a
 * browser. Everything exported here is kept in every later release.
 */

import type { OpenedPack } from "./packs/open.ts";
import { loadEngine } from "./sandbox/engine.ts";
import { EmbeddedRuntime } from "./scheduler/embedded-runtime.ts";
import type { Runtime, RuntimeOptions } from "./scheduler/runtime.ts";

export type { Shape } from "./diagnostics/debug-draw.ts";
export type { Fault, LogLine } from "./diagnostics/fault-log.ts";
export { compileMod } from "./loader/compile.ts";
export { linkMod } from "./loader/link.ts";
export type { CompiledMod, ModSource } from "./loader/mod.ts";
export type { ParamValues } from "./loader/params.ts";
export type { OpenedPack } from "./packs/open.ts";
export type { Airframe } from "./sandbox/description.ts";
export type { ModReport } from "./scheduler/report.ts";
export type { Runtime, RuntimeOptions, Split } from "./scheduler/runtime.ts";
export { createFragments, createRocket } from "./world/rocket.ts";
export { steer } from "./world/steering.ts";
export type { Body, Limits, Outcome, Rect, Rocket, World } from "./world/types.ts";
export { bounce, stick } from "./world/wall-contact.ts";

/** Starts a runtime for one match. Only the first call on a thread has to compile QuickJS. */
export async function createRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  return new EmbeddedRuntime(await loadEngine(), options);
}

/**
 * Reads a mod pack, and runs none of its code. It rejects with an Error that says what is wrong with the zip. The
 * parsers are fetched on first use, so a bundler keeps them out of a game's first load.
 * @param fileName Names the pack and its mod if the zip does not.
 */
export async function openPack(bytes: Uint8Array | ArrayBuffer, fileName = "pack.zip"): Promise<OpenedPack> {
  const { compilePack } = await import("./packs/open.ts");
  return compilePack(new Uint8Array(bytes), fileName);
}
