/** Gives the page's editor the declarations and schemas that an outside editor gets from `dist`. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { normalizePath, type Plugin } from "vite";

const MODULE_ID = "virtual:editor-data";
const MONACO_LIBRARY = "monaco-editor/esm/vs/languages/features/typescript/lib/lib.js";

function textsIn(folder: string): [name: string, text: string][] {
  return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
}

export function editorPlugin(root: string): Plugin {
  return {
    name: "rocketthink:editor",
    resolveId: (id) => (id === MODULE_ID ? `\0${MODULE_ID}` : undefined),
    load(id): string | undefined {
      // Monaco's own standard library is 3 MB, and declares much that the sandbox lacks.
      if (normalizePath(id).endsWith(MONACO_LIBRARY)) return "export const libFileMap = {};";
      if (id !== `\0${MODULE_ID}`) return undefined;
      const schemas = textsIn(join(root, "dist/schemas")).map(([name, text]) => [name.split(".")[0], JSON.parse(text)]);
      const data = {
        sdkTypes: textsIn(join(root, "dist/types/sdk")),
        standardTypes: textsIn(join(root, "dist/types/lib")),
        schemas,
      };
      return Object.entries(data)
        .map(([name, entries]) => `export const ${name} = ${JSON.stringify(Object.fromEntries(entries))};`)
        .join("\n");
    },
  };
}
