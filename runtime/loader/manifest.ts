import * as v from "valibot";
import { parseJsonFile } from "../common/json-file.ts";
import { API_VERSION } from "../common/limits.ts";
import { about, FieldError, fields, formatVersion, parseFields, recordOf, text } from "../common/schema.ts";
import { closestMatch } from "../common/suggest.ts";

export const MANIFEST_FILE = "mod.json";

const MAX_FIELDS = 100;

export const manifestSchema = fields({
  $schema: v.optional(text),
  api: about("The version of the SDK that the mod is written for.", formatVersion(API_VERSION)),
  id: v.optional(about("The name of the mod's folder.", text)),
  name: v.optional(about("The name that players see. Default: the id.", text)),
  version: v.optional(about("A semantic version, such as 1.0.0.", text)),
  main: v.optional(about("The file whose default export is the guidance. Default: main.ts, or else main.js.", text)),
  description: v.optional(about("One line that says what the mod does.", text)),
  author: v.optional(about("Who wrote it.", text)),
  license: v.optional(about("An SPDX licence id, such as MIT.", text)),
  dependencies: v.optional(
    about("Libraries by id, each with a semver range.", recordOf(text, 'an object such as { "aiming": "^1.0.0" }')),
  ),
});

export type Manifest = v.InferOutput<typeof manifestSchema>;

/** People add fields that they know from npm, such as `homepage`. Only a near miss of a real field is a mistake. */
function withoutExtras(json: unknown): unknown {
  if (typeof json !== "object" || json === null || Array.isArray(json)) return json;
  if (Object.keys(json).length > MAX_FIELDS) throw new FieldError([], `has over the limit of ${MAX_FIELDS} fields.`);
  const known = Object.keys(manifestSchema.entries);
  return Object.fromEntries(Object.entries(json).filter(([key]) => closestMatch(key, known) !== undefined));
}

export function parseManifest(file: string, content: string): Manifest {
  return parseJsonFile(file, content, (json) => parseFields(manifestSchema, withoutExtras(json)));
}
