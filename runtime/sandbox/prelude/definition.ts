/** Reads the mod's default export and reports it to the host, which validates the report. */
import { format } from "./format.ts";

const { stringify, parse } = JSON;

type Section = Record<string, unknown>;

let definition: Section = {};

/** The part of the definition that holds one kind of subject's members. A part that the mod lacks is empty. */
export function sectionOf(name: string): Section {
  const section = name === "" ? definition : definition[name];
  return typeof section === "object" && section !== null ? (section as Section) : {};
}

/** A `JSON.stringify` replacer for values that JSON cannot hold, so that the host's error can name the real value. */
function spellOut(_key: string, value: unknown): unknown {
  if (typeof value === "function" || typeof value === "symbol" || typeof value === "bigint") return format(value);
  if (typeof value !== "number" || Number.isFinite(value)) return value;
  return Number.isNaN(value) ? "NaN" : Math.sign(value) * Number.MAX_VALUE;
}

function describeMember(value: unknown): object {
  if (typeof value !== "function") return { type: typeof value };
  const { fileName, lineNumber } = value as { fileName?: unknown; lineNumber?: unknown };
  const file = typeof fileName === "string" ? fileName : undefined;
  return { type: String(value.constructor.name), file, line: typeof lineNumber === "number" ? lineNumber : undefined };
}

/** Returns JSON. A module with no default export is a library. */
export function adopt(main: { default?: unknown }): string {
  if (!("default" in main)) return stringify({ exports: Object.keys(main).length });
  const exported = main.default;
  if (typeof exported !== "object" || exported === null || Array.isArray(exported)) {
    throw new TypeError(`The default export should be defineGuidance({ … }), not ${format(exported)}.`);
  }
  definition = exported as Section;
  return stringify({ params: definition.params, presets: definition.presets }, spellOut);
}

/** Returns JSON. */
export function describeSection(section: Section): string {
  const given = Object.entries(section).filter(([, value]) => value !== undefined);
  return stringify(Object.fromEntries(given.map(([key, value]) => [key, describeMember(value)])));
}

/** @param name What a message calls the member. */
export function createMemory(section: Section, key: string, name: string): Record<string, unknown> {
  const create = section[key];
  if (typeof create !== "function") return {};
  const memory: unknown = create();
  if (typeof memory === "object" && memory !== null) return memory as Record<string, unknown>;
  throw new TypeError(`${name} should return an object, as in () => ({ target: null }), not ${format(memory)}.`);
}

export function parseParams(json: string): object {
  return Object.freeze(parse(json));
}

/** Returns JSON: an object with just this member, which the mod may give as a function of the params. */
export function readSetting(section: string, key: string, params: object): string {
  const member = sectionOf(section)[key];
  return stringify({ [key]: typeof member === "function" ? (member(params) ?? null) : member }, spellOut);
}
