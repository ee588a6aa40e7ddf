import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import {
  C_FUNCTIONS,
  FMOD_FUNCTION,
  MATH_POINTERS,
  PROGRAMS,
  QUICKJS_PACKAGE,
  UNNAMED_EXPORTS,
  WASM_SHA256,
} from "../layout.ts";
import { removeDeadCode } from "./dead-code.ts";
import { addDirectCall, DIRECT_CALL_EXPORT } from "./direct-call.ts";
import { orderFunctions } from "./function-order.ts";
import { addMeter, METER_EXPORTS } from "./meter.ts";
import { addProgramCounter } from "./program-counter.ts";
import { addStackGuard } from "./stack-guard.ts";
import { addTrampoline } from "./trampoline.ts";
import { WasmModule } from "./wasm-binary.ts";

export interface RewrittenQuickJs {
  readonly deflatedWasmBase64: string;
  /** The name under which the module exports each C function. */
  readonly exportNames: Record<string, string>;
}

/** Checks that the installed QuickJS is the build that `layout.ts` describes, and makes our changes to it. */
export function rewriteQuickJs(root: string): RewrittenQuickJs {
  const file = createRequire(join(root, "package.json")).resolve(`${QUICKJS_PACKAGE}/wasm`);
  const wasm = new Uint8Array(readFileSync(file));
  const hash = createHash("sha256").update(wasm).digest("hex");
  if (hash !== WASM_SHA256)
    throw new Error(
      `${file} has the SHA-256 ${hash}, not ${WASM_SHA256}. See "Upgrading QuickJS" in docs/architecture.md.`,
    );
  const module = new WasmModule(wasm);
  const ops = addMeter(module);
  addTrampoline(module, ops);
  addProgramCounter(module);
  addStackGuard(module);
  module.growTable(MATH_POINTERS.fmod, [FMOD_FUNCTION]);
  const loader = readFileSync(join(dirname(file), "emscripten-module.browser.mjs"), "utf8");
  const minified = [...loader.matchAll(/\bc\._(\w+)=\s*b\.([\w$]+)/g)].map(([, name, short]) => [name, short]);
  const exportNames: Record<string, string> = Object.fromEntries([
    ...minified.filter(([name]) => C_FUNCTIONS.some((used) => used === name)),
    ...[...METER_EXPORTS, DIRECT_CALL_EXPORT].map((name) => [name, name]),
  ]);
  addDirectCall(module, exportNames);
  removeDeadCode(module, Object.values({ ...UNNAMED_EXPORTS, ...exportNames }));
  orderFunctions(module);
  // These come last, because the two steps above keep only the exports that are functions.
  module.addExport(PROGRAMS.exports.table, 0, "table");
  module.addExport(PROGRAMS.exports.ops, ops, "global");
  // A lower `memLevel` makes shorter blocks, each with a Huffman code that fits it better.
  return {
    deflatedWasmBase64: deflateSync(module.toBytes(), { level: 9, memLevel: 6 }).toString("base64"),
    exportNames,
  };
}
