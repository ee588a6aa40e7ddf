/** Gives the runtime the two things that are made at build time: the metered `.wasm` and the bundled prelude. */

import { join } from "node:path";
import { build, type Plugin } from "vite";
import { type RewrittenQuickJs, rewriteQuickJs } from "../quickjs/build/rewrite.ts";

const MODULE_ID = "virtual:sandbox-build";

async function bundlePrelude(root: string): Promise<{ code: string; files: string[] }> {
  const results = await build({
    root,
    configFile: false,
    logLevel: "warn",
    build: {
      write: false,
      target: "es2023",
      lib: { entry: join(root, "runtime/sandbox/prelude/main.ts"), formats: ["es"] },
      // Functions and classes keep their names, because errors and logs show them to mod authors.
      rolldownOptions: {
        output: {
          comments: false,
          minify: { mangle: { keepNames: true }, compress: true, codegen: { removeWhitespace: true } },
        },
      },
    },
  });
  const [result] = [results].flat();
  if (!result || !("output" in result)) throw new Error("Bundling the prelude gave no output");
  const [chunk] = result.output;
  return { code: chunk.code, files: chunk.moduleIds };
}

export function sandboxPlugin(root: string): Plugin {
  let quickJs: RewrittenQuickJs | undefined;
  return {
    name: "rocketthink:sandbox",
    resolveId: (id) => (id === MODULE_ID ? `\0${MODULE_ID}` : undefined),
    async load(id): Promise<string | undefined> {
      if (id !== `\0${MODULE_ID}`) return undefined;
      quickJs ??= rewriteQuickJs(root);
      const prelude = await bundlePrelude(root);
      for (const file of prelude.files) if (!file.startsWith("\0")) this.addWatchFile(file);
      return Object.entries({ ...quickJs, preludeSource: prelude.code })
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join("\n");
    },
  };
}
