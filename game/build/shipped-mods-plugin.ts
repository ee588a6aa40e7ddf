import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Plugin, runnerImport } from "vite";
import type { listMods, readMod } from "#runtime";

/** Compiles the shipped mods for `game/disk/compile.ts`. Node cannot import the loader's source without Vite. */
export function shippedModsPlugin(root: string, ids: readonly string[]): Plugin {
  return {
    name: "rocketthink:shipped-mods",
    async buildApp(): Promise<void> {
      const file = join(root, "runtime/node/read-mods.ts");
      const { module } = await runnerImport<{ listMods: typeof listMods; readMod: typeof readMod }>(file);
      const listings = module.listMods(join(root, "mods"));
      const mods = ids.flatMap((id) => listings.get(id) ?? []).map((listing) => module.readMod(listing));
      mkdirSync(join(root, "dist/node"), { recursive: true });
      writeFileSync(join(root, "dist/node/shipped-mods.json"), JSON.stringify(mods.filter(({ problem }) => !problem)));
    },
  };
}
