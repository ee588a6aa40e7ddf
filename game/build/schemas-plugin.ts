/** Writes JSON Schemas for the files that users edit, from the very schemas that check them. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import type { Plugin } from "vite";
import { manifestSchema } from "../../runtime/loader/manifest.ts";
import { scenarioSchema } from "../lab/scenario-schema.ts";
import { mapSchema } from "../sim/map.ts";

/** A range's check that min ≤ max has no counterpart in JSON Schema. */
const convert = (schema: Parameters<typeof toJsonSchema>[0]): JsonSchema =>
  toJsonSchema(schema, { ignoreActions: ["check"] });

export function schemasPlugin(root: string): Plugin {
  return {
    name: "rocketthink:schemas",
    apply: "build",
    closeBundle(): void {
      const scenario = {
        ...convert(scenarioSchema),
        required: ["format"],
        anyOf: [{ required: ["extends"] }, { required: ["duration", "players"] }],
      };
      mkdirSync(join(root, "dist/schemas"), { recursive: true });
      for (const [name, schema] of Object.entries({
        mod: convert(manifestSchema),
        map: convert(mapSchema),
        scenario,
      })) {
        // VS Code reads the last two.
        const whole = { title: `A Rocketthink ${name}`, ...schema, allowComments: true, allowTrailingCommas: true };
        writeFileSync(join(root, `dist/schemas/${name}.schema.json`), `${JSON.stringify(whole, null, 2)}\n`);
      }
    },
  };
}
