/**
 * The game's one entry into the runtime, imported as `#runtime`. Unlike `index.ts` it is not published, and may
 * change freely. Under Node, `#runtime` resolves to `node/index.ts`, which adds the parts that need a file system.
 */
export * from "./common/bytes.ts";
export * from "./common/errors.ts";
export * from "./common/file-names.ts";
export * from "./common/hash.ts";
export * from "./common/json-file.ts";
export { checkJsonSize } from "./common/json-size.ts";
export * from "./common/limits.ts";
export * from "./common/math.ts";
export * from "./common/records.ts";
export * from "./common/schema.ts";
export * from "./common/suggest.ts";
export * from "./common/text.ts";
export type { Shape } from "./diagnostics/debug-draw.ts";
export type { Fault, LogLine } from "./diagnostics/fault-log.ts";
export { type TracedFile, Tracer } from "./diagnostics/tracer.ts";
export * from "./loader/compile.ts";
export * from "./loader/default-literals.ts";
export * from "./loader/imports.ts";
export * from "./loader/link.ts";
export * from "./loader/manifest.ts";
export * from "./loader/mod.ts";
export * from "./loader/packages.ts";
export * from "./loader/params.ts";
export { type NodeInTree, parentsOf, parseNodes } from "./loader/syntax.ts";
export * from "./packs/format.ts";
export * from "./packs/limits.ts";
export { checkPaths } from "./packs/paths.ts";
export * from "./packs/read.ts";
export * from "./packs/write.ts";
export { hashImage, type MemoryImage, type Scalar, xorImages } from "./quickjs/index.ts";
export { type Airframe, COLOR_PATTERN, DEFAULT_AIRFRAME } from "./sandbox/description.ts";
export { type Engine, loadEngine } from "./sandbox/engine.ts";
export { type Inspection, ModRuntime, type RuntimeSnapshot } from "./scheduler/mod-runtime.ts";
export { defaultColor, type ModReport } from "./scheduler/report.ts";
export { memoryAfterLoad, tryLoad } from "./scheduler/try-load.ts";
export * from "./world/body-tree.ts";
export * from "./world/geometry.ts";
export { raycast } from "./world/raycast.ts";
export * from "./world/rocket.ts";
export type { Sample, SeekerRules, SeenBody } from "./world/seeker.ts";
export * from "./world/steering.ts";
export * from "./world/types.ts";
export * from "./world/view.ts";
export * from "./world/wall-contact.ts";
export * from "./world/wall-grid.ts";
