import { join } from "node:path";
import { defineConfig } from "vite";
import { devServerPlugin } from "./game/build/dev-plugin.ts";
import { editorPlugin } from "./game/build/editor-plugin.ts";
import { loaderPlugin } from "./game/build/loader-plugin.ts";
import { noticesPlugin } from "./game/build/notices-plugin.ts";
import { phaserPlugin } from "./game/build/phaser-plugin.ts";
import { schemasPlugin } from "./game/build/schemas-plugin.ts";
import { shippedModsPlugin } from "./game/build/shipped-mods-plugin.ts";
import { standardLibraryPlugin } from "./game/build/standard-library-plugin.ts";
import { SHIPPED_IDS } from "./game/store/shipped.ts";
import { sandboxPlugin } from "./runtime/build/sandbox-plugin.ts";
import { VIRTUAL_MODULE } from "./runtime/vite/messages.ts";

const root = import.meta.dirname;
const sandbox = sandboxPlugin(root);
/** V8 can fold a `const` into the code that uses it, and not a `var`. */
const OUTPUT = { topLevelVar: false };
/**
 * WebKit evaluates a worker's entry file a second time when a lazily loaded chunk imports it, which would give the worker
 * two of every module's state. So all that our worker's entry imports goes in another chunk. Monaco's load nothing lazily.
 */
const WORKER_CORE = {
  name: "worker-core",
  tags: ["$initial" as const],
  test: (id: string): boolean => !/client.worker.main\.ts|monaco-editor/.test(id),
};
const NODE_BUILD = { outDir: join(root, "dist/node"), target: "node20", emptyOutDir: false };
/** One flat folder, so that every chunk is the same way from the package's root. */
const NODE_OUTPUT = { ...OUTPUT, entryFileNames: "[name].js", chunkFileNames: "[name]-[hash].js" };
/** The modules that use a parser are among these, and each gets a chunk of its own. */
const OWN_CHUNK = /runtime.(?:loader.|common.(?=json-file)|(?=compiler))([\w-]+)/;
/** The compiler inlines the SDK's arithmetic from the SDK's source. */
const SDK_SOURCE = /sdk.\w+\.ts\?raw$/;
const chunkOf = (id: string): string | null => (SDK_SOURCE.test(id) ? "compiler" : (OWN_CHUNK.exec(id)?.[1] ?? null));
/** Libraries that load files of their own at run time, such as native code or a worker's script. */
const UNBUNDLED = ["open", "rolldown", "tinypool", "undici", "ws"];

export default defineConfig({
  root: join(root, "game/client"),
  cacheDir: join(root, "node_modules/.vite"),
  base: "./",
  plugins: [
    sandbox,
    noticesPlugin(root),
    schemasPlugin(root, sandbox),
    shippedModsPlugin(root, SHIPPED_IDS),
    standardLibraryPlugin(root),
    editorPlugin(root),
    phaserPlugin(root),
    devServerPlugin(root),
  ],
  worker: {
    format: "es",
    rolldownOptions: { output: { ...OUTPUT, codeSplitting: { groups: [WORKER_CORE] } } },
    plugins: () => [sandbox, loaderPlugin, noticesPlugin(root), editorPlugin(root)],
  },
  // One set of plugin instances for every build, so that the notices cover them all.
  builder: { sharedConfigBuild: true },
  environments: {
    client: {
      // Monaco is 4 MB in one chunk, which is loaded only for the editor.
      build: { outDir: join(root, "dist/client"), target: "es2023", emptyOutDir: false, chunkSizeWarningLimit: 5000 },
    },
    // The commands have a build of their own, with their libraries inside it, because Node is slow to load many files.
    commands: {
      resolve: { noExternal: true, external: UNBUNDLED },
      build: {
        ...NODE_BUILD,
        rolldownOptions: {
          input: { cli: join(root, "game/cli/main.ts"), "lab-worker": join(root, "game/cli/lab/lab-worker.ts") },
          output: NODE_OUTPUT,
        },
      },
    },
    // What the package exports. Its libraries stay imports, for another game's bundler to resolve for the browser.
    node: {
      build: {
        ...NODE_BUILD,
        rolldownOptions: {
          input: {
            lab: join(root, "game/scripting/lab.ts"),
            sdk: join(root, "sdk/index.ts"),
            runtime: join(root, "runtime/index.ts"),
            vite: join(root, "runtime/vite/plugin.ts"),
            "vite-mods": join(root, "runtime/vite/mods.ts"),
          },
          // The plugin makes this module, in the build of whichever game uses it.
          external: [VIRTUAL_MODULE],
          output: {
            ...NODE_OUTPUT,
            // Another game's bundler leaves a parser out only if it can leave out every chunk that imports it.
            codeSplitting: {
              includeDependenciesRecursively: false,
              groups: [{ debugName: "loader", name: chunkOf }],
            },
          },
        },
      },
    },
  },
});
