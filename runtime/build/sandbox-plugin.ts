/** Gives the runtime the two things that are made at build time: the metered `.wasm` and the kernel's bundle. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build, type Plugin } from "vite";
import { meter } from "../quickjs/build/meter.ts";
import { addGate } from "../quickjs/build/trampoline.ts";
import { WasmModule } from "../quickjs/build/wasm-binary.ts";

const MODULE_ID = "virtual:sandbox-build";
export const QUICKJS_PACKAGE = "@jitl/quickjs-wasmfile-release-sync";

function readQuickJs(root: string): { wasmBase64: string; exportNames: Record<string, string> } {
  const wasmFile = createRequire(join(root, "package.json")).resolve(`${QUICKJS_PACKAGE}/wasm`);
  const loader = readFileSync(join(dirname(wasmFile), "emscripten-module.browser.mjs"), "utf8");
  const bindings = [...loader.matchAll(/\bc\._(\w+)=\s*b\.([\w$]+)/g)];
  const module = new WasmModule(new Uint8Array(readFileSync(wasmFile)));
  addGate(module, meter(module));
  return {
    wasmBase64: Buffer.from(module.toBytes()).toString("base64"),
    exportNames: Object.fromEntries(bindings.map(([, name, short]) => [name, short])),
  };
}

async function bundleKernel(root: string): Promise<{ code: string; files: string[] }> {
  const results = await build({
    root,
    configFile: false,
    logLevel: "warn",
    build: {
      write: false,
      target: "es2023",
      lib: { entry: join(root, "runtime/sandbox/prelude/main.ts"), formats: ["es"] },
      // Names stay, because errors and logs show them to mod authors.
      rolldownOptions: { output: { comments: false, minify: { mangle: false, compress: true } } },
    },
  });
  const [result] = [results].flat();
  if (!result || !("output" in result)) throw new Error("Bundling the kernel gave no output");
  const [chunk] = result.output;
  return { code: chunk.code, files: chunk.moduleIds };
}

export function sandboxPlugin(root: string): Plugin {
  let quickJs: ReturnType<typeof readQuickJs> | undefined;
  return {
    name: "rocketthink:sandbox",
    resolveId: (id) => (id === MODULE_ID ? `\0${MODULE_ID}` : undefined),
    async load(id): Promise<string | undefined> {
      if (id !== `\0${MODULE_ID}`) return undefined;
      quickJs ??= readQuickJs(root);
      const kernel = await bundleKernel(root);
      for (const file of kernel.files) if (!file.startsWith("\0")) this.addWatchFile(file);
      return Object.entries({ ...quickJs, kernelSource: kernel.code })
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join("\n");
    },
  };
}
