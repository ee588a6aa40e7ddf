/** Finds the functions of a mod, and of its libraries, that would compile if they began with `"use fast"`. */

import { type Candidate, findCandidates } from "../compiler/index.ts";
import { sourcesOf } from "./fast-functions.ts";
import type { CompiledMod } from "./mod.ts";
import { parseScripts } from "./scripts.ts";

export function compilableFunctions(mod: CompiledMod): Candidate[] {
  return [mod, ...(mod.libraries ?? [])].flatMap(({ source, main }) =>
    findCandidates(sourcesOf(source.id, main, parseScripts(source))),
  );
}
