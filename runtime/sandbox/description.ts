/** Validates the prelude's report on a mod's definition. A mod can tamper with the prelude, so nothing is trusted. */

import * as v from "valibot";
import { type Location, NOWHERE } from "../common/errors.ts";
import { MAX_DESCRIPTION_LENGTH } from "../common/limits.ts";
import { anyNumber, FieldError, fields, oneOf, parseFields, recordOf, shouldBe, text } from "../common/schema.ts";
import { closestMatch } from "../common/suggest.ts";
import {
  checkParamValues,
  type ParamSpecs,
  type ParamValues,
  paramValueSchema,
  parseParamSpec,
} from "../loader/params.ts";
import { type HookName, KINDS, pathOf, type SubjectKind } from "./subjects.ts";

export interface Description {
  /** A library has no default export, and cannot be fired. */
  readonly isLibrary: boolean;
  readonly params: ParamSpecs;
  readonly presets: Readonly<Record<string, ParamValues>>;
  /** The hooks that the mod has, and where each one starts in its source. */
  readonly hooks: Readonly<Partial<Record<HookName, Location>>>;
  readonly warnings: readonly string[];
}

/** What the mod asked for, with the defaults filled in. A game clamps it to its own rules. */
export interface Airframe {
  readonly speed: number;
  readonly lifetime: number;
  readonly salvo: number;
  readonly fuse: number;
  readonly fuseOn: "player" | "rocket";
  readonly onWall: "explode" | "bounce" | "stick";
  readonly color?: string | undefined;
}

export const COLOR_PATTERN = /^#[0-9a-f]{6}$/i;

const airframeSchema = fields({
  speed: v.optional(anyNumber, 900),
  lifetime: v.optional(anyNumber, 10),
  salvo: v.optional(anyNumber, 1),
  fuse: v.optional(anyNumber, 0),
  fuseOn: v.optional(oneOf(["player", "rocket"]), "player"),
  onWall: v.optional(oneOf(["explode", "bounce", "stick"]), "explode"),
  color: v.optional(v.pipe(text, v.regex(COLOR_PATTERN, shouldBe('a colour such as "#ff8800"')))),
});

export const DEFAULT_AIRFRAME: Airframe = v.parse(airframeSchema, {});

const airframeReportSchema = fields({ airframe: v.optional(airframeSchema, {}) });
const thinkEveryReportSchema = fields({
  thinkEvery: v.optional(v.pipe(anyNumber, v.minValue(0, shouldBe("0 seconds or more"))), 0),
});

const reportSchema = fields({
  /** Only a library's exports are counted. */
  exports: v.optional(anyNumber),
  params: v.optional(recordOf(v.unknown()), {}),
  presets: v.optional(recordOf(recordOf(paramValueSchema)), {}),
});

const sectionSchema = recordOf(fields({ type: text, file: v.optional(text), line: v.optional(anyNumber) }));

/** The members of the definition itself that belong to no one kind of subject. */
const COMMON_MEMBERS = ["shared", "airframe", "params", "presets"];

function parseReport(json: string): unknown {
  if (json.length > MAX_DESCRIPTION_LENGTH) {
    throw new FieldError([], `are over the limit of ${MAX_DESCRIPTION_LENGTH} characters.`, "Its params and presets");
  }
  try {
    return JSON.parse(json);
  } catch {
    throw new FieldError([], "could not be read.", "The default export");
  }
}

/** Returns a warning for a doubtful member, and throws a FieldError for one that is certainly a mistake. */
function checkMember({ section, contexts }: SubjectKind, key: string, type: string): string | undefined {
  const path = pathOf(section, key);
  const name = path.join(".");
  const members = [...Object.keys(contexts), "state", ...(section ? [] : COMMON_MEMBERS), "thinkEvery"];
  if (!members.includes(key)) {
    // A section is never offered as the member that was meant, so that a mod that is older than it still loads.
    if (KINDS.some((kind) => kind.section === name))
      return type === "object"
        ? undefined
        : `"${name}" is never called. Make it an object, as in ${name}: { tick() { … } }.`;
    const meant = closestMatch(key, members);
    if (meant) throw new FieldError(path, `is not a member of a ${section || "guidance"}. Did you mean "${meant}"?`);
    return `"${name}" is not a member of a ${section || "guidance"}, and is never called.`;
  }
  const isHook = key in contexts;
  if (type === "Function" || !(isHook || key === "state" || key === "shared")) return undefined;
  if (isHook && type === "AsyncFunction")
    return `"${name}" is async, but there is nothing to wait for: it all runs in the same call.`;
  if (type.endsWith("Function")) throw new FieldError(path, "should be a plain function, not async or a generator.");
  throw new FieldError(path, `should be a function${isHook ? "" : ", as in () => ({ target: null })"}.`);
}

/**
 * @param describeSection Returns the prelude's report on the members of one section.
 * @param isOwnFile Whether a file that the sandbox names really is one of the mod's.
 */
export function parseDescription(
  json: string,
  describeSection: (section: string) => string,
  isOwnFile: (file: string) => boolean,
): Description {
  const report = parseFields(reportSchema, parseReport(json));
  if (report.exports === 0)
    throw new FieldError([], "exports nothing. A mod ends with: export default defineGuidance({ … });");
  const warnings: string[] = [];
  const hooks: Partial<Record<HookName, Location>> = {};
  for (const kind of KINDS) {
    const members = parseFields(sectionSchema, parseReport(describeSection(kind.section)), pathOf(kind.section));
    warnings.push(...Object.entries(members).flatMap(([key, { type }]) => checkMember(kind, key, type) ?? []));
    for (const { key, name, context } of kind.hooks) {
      const { type, file = "", line = null } = members[key] ?? {};
      if (type && context) hooks[name] = isOwnFile(file) ? { file, line } : NOWHERE;
    }
  }
  const params = Object.fromEntries(
    Object.entries(report.params).map(([name, spec]) => [name, parseParamSpec(spec, ["params", name])]),
  );
  for (const [name, values] of Object.entries(report.presets)) checkParamValues(params, values, ["presets", name]);
  return { isLibrary: report.exports !== undefined, params, presets: report.presets, hooks, warnings };
}

export function parseAirframe(json: string): Airframe {
  return parseFields(airframeReportSchema, parseReport(json)).airframe;
}

export function parseThinkEvery(json: string, section: string): number {
  return parseFields(thinkEveryReportSchema, parseReport(json), pathOf(section)).thinkEvery;
}
