/** A mod's params as the host knows them, and the checking of values against them. */
import * as v from "valibot";
import {
  anyNumber,
  FieldError,
  type FieldPath,
  fields,
  flag,
  listOf,
  parseFields,
  shouldBe,
  text,
} from "../common/schema.ts";
import { suggest } from "../common/suggest.ts";

export type ParamValue = number | boolean | string;
export type ParamValues = Readonly<Record<string, ParamValue>>;

export interface ParamSpec {
  readonly default: ParamValue;
  readonly min?: number | undefined;
  readonly max?: number | undefined;
  readonly step?: number | undefined;
  readonly choices?: readonly (string | number)[] | undefined;
  readonly help?: string | undefined;
}

export type ParamSpecs = Readonly<Record<string, ParamSpec>>;

export const paramValueSchema = v.union([anyNumber, flag, text], shouldBe("a number, true, false or text"));

const MAX_CHOICES = 100;
const help = v.optional(text);
const choice = v.union([text, anyNumber], shouldBe("text or a number"));
const choiceSpec = fields({ default: choice, choices: listOf(choice, MAX_CHOICES), help });
const booleanSpec = fields({ default: flag, help });
const numberSpec = fields({
  default: anyNumber,
  min: v.optional(anyNumber),
  max: v.optional(anyNumber),
  step: v.optional(v.pipe(anyNumber, v.gtValue(0, shouldBe("more than 0")))),
  help,
});

/** Whether a param's `min` or `max` limits it. A limit of `Infinity` arrives as `Number.MAX_VALUE`. */
export const isLimit = (value: number | undefined): value is number => value !== undefined && Math.abs(value) < 1e300;

/** Returns what is wrong with a value for this param, or undefined if the value is valid. */
function checkValue(spec: ParamSpec, value: ParamValue): string | undefined {
  const given = JSON.stringify(value);
  if (spec.choices) {
    if (spec.choices.some((known) => known === value)) return undefined;
    return `cannot be ${given}. ${suggest(String(value), spec.choices.map(String))}`;
  }
  if (typeof spec.default === "boolean")
    return typeof value === "boolean" ? undefined : `should be true or false, not ${given}.`;
  if (typeof value !== "number" || !Number.isFinite(value)) return `should be a number, not ${given}.`;
  if (spec.min !== undefined && value < spec.min) return `should be at least ${spec.min}, not ${given}.`;
  if (spec.max !== undefined && value > spec.max) return `should be at most ${spec.max}, not ${given}.`;
  return undefined;
}

export function parseParamSpec(input: unknown, path: FieldPath): ParamSpec {
  if (typeof input === "boolean") return { default: input };
  if (typeof input !== "object" || input === null) {
    throw new FieldError(path, `should be an object such as { default: ${JSON.stringify(input)} }, or true or false.`);
  }
  const initial = "default" in input ? input.default : undefined;
  const isChoice = "choices" in input || (typeof initial === "string" && initial !== "NaN");
  const spec: ParamSpec = parseFields(
    isChoice ? choiceSpec : typeof initial === "boolean" ? booleanSpec : numberSpec,
    input,
    path,
  );
  const complaint = checkValue(spec, spec.default);
  if (complaint) throw new FieldError([...path, "default"], complaint);
  return spec;
}

/** Throws a FieldError for the first value that the params do not allow. */
export function checkParamValues(specs: ParamSpecs, values: ParamValues, path: FieldPath): void {
  for (const [name, value] of Object.entries(values)) {
    const spec = Object.hasOwn(specs, name) ? specs[name] : undefined;
    const complaint = spec
      ? checkValue(spec, value)
      : `is not one of the mod's params. ${suggest(name, Object.keys(specs))}`;
    if (complaint) throw new FieldError([...path, name], complaint);
  }
}

/** Overlays the defaults with each layer in turn. A value that an edit to the mod has made invalid is ignored. */
export function resolveParams(specs: ParamSpecs, ...layers: ParamValues[]): ParamValues {
  return Object.fromEntries(
    Object.entries(specs).map(([name, spec]) => {
      const given = layers.map((layer) => layer[name]);
      return [name, given.findLast((value) => value !== undefined && !checkValue(spec, value)) ?? spec.default];
    }),
  );
}
