/** JSON Schemas for the files that users edit, made from the same schemas that check those files. */

import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { manifestSchema } from "#runtime";
import { settingsSchema } from "../lab/league/settings.ts";
import { scenarioSchema } from "../lab/scenarios/scenario-schema.ts";
import { mapSchema } from "../sim/map.ts";

/** A range's check that min ≤ max has no counterpart in JSON Schema. */
const convert = (schema: Parameters<typeof toJsonSchema>[0]): JsonSchema =>
  toJsonSchema(schema, { ignoreActions: ["check"] });

export default {
  mod: convert(manifestSchema),
  map: convert(mapSchema),
  league: convert(settingsSchema),
  scenario: {
    ...convert(scenarioSchema),
    required: ["format"],
    anyOf: [{ required: ["extends"] }, { required: ["duration", "players"] }],
  },
};
