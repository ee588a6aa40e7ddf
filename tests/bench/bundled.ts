import { execFile } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "vite";
import { sandboxPlugin } from "../../runtime/build/sandbox-plugin.ts";
import { ROOT } from "../support/folders.ts";

/**
 * Builds a file as the product is built, since the test runner's module loading would slow the source down.
 * Returns a function that calls one of its exports in a new process.
 */
export async function bundled(file) {
  const outDir = join(ROOT, "node_modules/.cache/bench");
  const rolldownOptions = { output: { topLevelVar: false, entryFileNames: "bench.mjs" } };
  await build({
    configFile: false,
    logLevel: "warn",
    plugins: [sandboxPlugin(ROOT)],
    resolve: { alias: { "rocketthink/sdk": join(ROOT, "sdk/index.ts") } },
    build: { ssr: join(import.meta.dirname, file), outDir, target: "node20", rolldownOptions },
  });
  const url = JSON.stringify(pathToFileURL(join(outDir, "bench.mjs")).href);
  return async (name, ...args) => {
    const script = `console.log(JSON.stringify(await (await import(${url})).${name}(...${JSON.stringify(args)})))`;
    const flags = ["--expose-gc", "--input-type=module", "--eval", script];
    return JSON.parse((await promisify(execFile)(process.execPath, flags, { cwd: ROOT })).stdout);
  };
}
