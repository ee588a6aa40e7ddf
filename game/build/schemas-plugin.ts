import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Plugin, runnerImport } from "vite";

/**
 * Writes the JSON Schemas in `schemas.ts` to `dist/schemas`. That module is loaded through Vite, because the runtime
 * needs the sandbox plugin.
 */
export function schemasPlugin(root: string, sandbox: Plugin): Plugin {
  return {
    name: "rocketthink:schemas",
    async buildApp(): Promise<void> {
      const file = join(root, "game/build/schemas.ts");
      const { module } = await runnerImport<{ default: Record<string, object> }>(file, { plugins: [sandbox] });
      mkdirSync(join(root, "dist/schemas"), { recursive: true });
      for (const [name, schema] of Object.entries(module.default)) {
        // VS Code reads `allowComments` and `allowTrailingCommas`.
        const document = { title: `A Rocketthink ${name}`, ...schema, allowComments: true, allowTrailingCommas: true };
        writeFileSync(join(root, `dist/schemas/${name}.schema.json`), `${JSON.stringify(document, null, 2)}\n`);
      }
    },
  };
}
