/**
 * Sets up a mods folder so that an editor gives completion and errors. The folder needs no installed packages, and
 * holds no path to this package.
 */

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SDK_MODULE } from "#runtime";
import { readTree, writeTree } from "../server/files.ts";
import { SCHEMAS, SDK_TYPES } from "../server/package.ts";
import { SUPPORT_FOLDER } from "../server/transaction.ts";

/** Returns options that allow only what a mod can really use: the language and the SDK, with no DOM and no Node. */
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

/** Returns the path of `tsconfig.json` if it had to be created. An existing file is the user's, and is left alone. */
export function setUpEditor(modsFolder: string): string | undefined {
  writeTree(join(modsFolder, SUPPORT_FOLDER, "sdk"), readTree(SDK_TYPES));
  writeTree(join(modsFolder, SUPPORT_FOLDER), readTree(SCHEMAS));
  const config = join(modsFolder, "tsconfig.json");
  if (existsSync(config)) return undefined;
  // The `*` pattern resolves an import of a library by its id.
  const options = compilerOptions(`./${SUPPORT_FOLDER}/sdk`, { "*": ["./*/main", "./*"] });
  writeFileSync(config, `${JSON.stringify({ compilerOptions: options }, null, 2)}\n`, { flag: "wx" });
  return config;
}
