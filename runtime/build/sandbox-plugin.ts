/** Gives the runtime the two things that are made at build time: the metered `.wasm` and the kernel's bundle. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build, type Plugin } from "vite";
import { CommandCode, ListCode, Slot } from "../sandbox/protocol.ts";
import { meter } from "./meter.ts";

const MODULE_ID = "virtual:sandbox-build";
export const QUICKJS_PACKAGE = "@jitl/quickjs-wasmfile-release-sync";

function readQuickJs(root: string): { wasmBase64: string; exportNames: Record<string, string> } {
  const wasmFile = createRequire(join(root, "package.json")).resolve(`${QUICKJS_PACKAGE}/wasm`);
  const loader = readFileSync(join(dirname(wasmFile), "emscripten-module.browser.mjs"), "utf8");
  const bindings = [...loader.matchAll(/\bc\._(\w+)=\s*b\.([\w$]+)/g)];
  return {
    wasmBase64: Buffer.from(meter(new Uint8Array(readFileSync(wasmFile)))).toString("base64"),
    exportNames: Object.fromEntries(bindings.map(([, name, short]) => [name, short])),
  };
}

const ENUMS: Record<string, Record<string, unknown>> = { CommandCode, ListCode, Slot };

/** QuickJS has no optimiser, so each `Slot.X` left in the kernel would be a property lookup on every call. */
const inlineEnums: Plugin = {
  name: "rocketthink:inline-enums",
  transform: (code, id) =>
    id.includes("/guest/")
      ? code.replace(/\b(CommandCode|ListCode|Slot)\.(\w+)/g, (_, name: string, member: string) =>
          String(ENUMS[name]?.[member]),
        )
      : undefined,
};

async function bundleKernel(root: string): Promise<{ code: string; files: string[] }> {
  const results = await build({
    root,
    configFile: false,
    logLevel: "warn",
    plugins: [inlineEnums],
    build: {
      write: false,
      target: "es2023",
      lib: { entry: join(root, "runtime/sandbox/guest/kernel.ts"), formats: ["es"] },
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
