/**
 * The game's one entry into the runtime, imported as `#runtime`. Unlike `index.ts` it is not published, and may
 * change freely. Under Node, `#runtime` resolves to `node/index.ts`, which adds the parts that need a file system.
 */
export { CappedBuffer, concat } from "./common/bytes.ts";
export {
  describeError,
  describeLocation,
  describeProblem,
  InputError,
  inFile,
  UnloadableError,
} from "./common/errors.ts";
export { caseKey } from "./common/file-names.ts";
export { Hash, Random } from "./common/hash.ts";
export { parseJsonFile } from "./common/json-file.ts";
export { API_VERSION, type BudgetRules, COMPILE_TIMEOUT_MS, DEFAULT_BUDGET, inMiB } from "./common/limits.ts";
export { atan2, clamp, cos, length, sin } from "./common/math.ts";
export { keysOf, recordFrom } from "./common/records.ts";
export {
  about,
  anyNumber,
  FieldError,
  type FieldPath,
  fields,
  flag,
  formatVersion,
  integerFrom,
  listOf,
  numberFrom,
  oneOf,
  parseFields,
  recordOf,
  shouldBe,
  text,
} from "./common/schema.ts";
export { suggest } from "./common/suggest.ts";
export { decodeText } from "./common/text.ts";
export type { Shape } from "./diagnostics/debug-draw.ts";
export type { Fault, LogLine } from "./diagnostics/fault-log.ts";
export { compileMod } from "./loader/compile.ts";
export { joinPath, SDK_MODULE } from "./loader/imports.ts";
export { brokenLinks, linkAll, linkMod } from "./loader/link.ts";
export { MANIFEST_FILE, type Manifest, manifestSchema } from "./loader/manifest.ts";
export {
  type CompiledMod,
  codeFrameOf,
  type ModChange,
  type ModSource,
  rootOf,
  scenarioNameOf,
  whyInvalidId,
} from "./loader/mod.ts";
export {
  checkParamValues,
  type ParamSpec,
  type ParamValue,
  type ParamValues,
  paramValueSchema,
  resolveParams,
} from "./loader/params.ts";
export {
  type CopiedZip,
  digest,
  digestsOf,
  type Pack,
  type PackedMod,
  type PackInfo,
  pathInMods,
  sourceOfPacked,
} from "./packs/format.ts";
export { MAX_PACK_BYTES, MAX_UNPACKED_BYTES } from "./packs/limits.ts";
export { readPack } from "./packs/read.ts";
export { writePack } from "./packs/write.ts";
export { hashImage } from "./quickjs/image.ts";
export { type Airframe, COLOR_PATTERN, DEFAULT_AIRFRAME } from "./sandbox/description.ts";
export { type Engine, loadEngine } from "./sandbox/engine.ts";
export { type Inspection, ModRuntime, type RuntimeSnapshot } from "./scheduler/mod-runtime.ts";
export { defaultColor, type ModReport } from "./scheduler/report.ts";
export { tryLoad } from "./scheduler/try-load.ts";
export { BodyTree } from "./world/body-tree.ts";
export { MISS, nearestFraction, sweepCircle } from "./world/geometry.ts";
export { commandedAccel, RocketBody, type RocketStart, steer } from "./world/steering.ts";
export {
  type Body,
  END_REASONS,
  type EndReason,
  type Limits,
  type Outcome,
  type Point,
  type Rect,
  type Rocket,
  type Terrain,
  type World,
} from "./world/types.ts";
export { findById } from "./world/view.ts";
export { sweepTerrain } from "./world/wall-grid.ts";
