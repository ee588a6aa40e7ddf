import * as v from "valibot";
import { API_VERSION } from "../limits.ts";
import { parseJsonFile } from "./json-file.ts";
import { fields, formatVersion, parseFields, recordOf, text } from "./schema.ts";

export const MANIFEST_FILE = "mod.json";

const about = (description: string): v.OptionalSchema<v.GenericSchema<string>, undefined> =>
  v.optional(v.pipe(text, v.description(description)));

export const manifestSchema = fields({
  $schema: v.optional(text),
  api: v.pipe(formatVersion(API_VERSION), v.description("The version of the SDK that the mod is written for.")),
  id: about("The name of the mod's folder."),
  name: about("The name that players see. Default: the id."),
  version: about("A semantic version, such as 1.0.0."),
  main: about("The file whose default export is the guidance. Default: main.ts, or else main.js."),
  description: about("One line that says what the mod does."),
  author: about("Who wrote it."),
  license: about("An SPDX licence id, such as MIT."),
  dependencies: v.optional(v.pipe(recordOf(text), v.description("Libraries by id, each with a semver range."))),
});

export type Manifest = v.InferOutput<typeof manifestSchema>;

export function parseManifest(file: string, content: string): Manifest {
  return parseJsonFile(file, content, (json) => parseFields(manifestSchema, json));
}
