/** Gives an editor completion and errors in a mods folder, with nothing installed there and no path to this package. */

import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SDK_MODULE } from "#runtime";
import { SCHEMAS, SDK_TYPES } from "../server/package.ts";
import { SUPPORT_FOLDER } from "../server/transaction.ts";

/** What a mod can really use: the language and the SDK, with no DOM and no Node. */
export function compilerOptions(sdkTypes: string, paths: Record<string, string[]> = {}): object {
  return {
    target: "es2024",
    module: "preserve",
    moduleResolution: "bundler",
    moduleDetection: "force",
    lib: ["es2024"],
    types: [],
    strict: true,
    isolatedModules: true,
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    allowJs: true,
    noEmit: true,
    paths: { ...paths, [SDK_MODULE]: [`${sdkTypes}/index.d.ts`] },
  };
}

/** Returns the path of the `tsconfig.json`, if it had to be made. One that is there is the user's. */
export function setUpEditor(modsFolder: string): string | undefined {
  cpSync(SDK_TYPES, join(modsFolder, SUPPORT_FOLDER, "sdk"), { recursive: true });
  cpSync(SCHEMAS, join(modsFolder, SUPPORT_FOLDER), { recursive: true });
  const config = join(modsFolder, "tsconfig.json");
  if (existsSync(config)) return undefined;
  // The catch-all finds a library by its id.
  const options = compilerOptions(`./${SUPPORT_FOLDER}/sdk`, { "*": ["./*/main", "./*"] });
  writeFileSync(config, `${JSON.stringify({ compilerOptions: options }, null, 2)}\n`, { flag: "wx" });
  return config;
}
