/** Reads the mod's default export and reports it to the host, which validates the report. */
import type { MemoryName } from "../../bindings/constants.ts";
import { format } from "./format.ts";

const { stringify, parse } = JSON;

let definition: Record<string, unknown> = {};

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

/** Returns JSON. A module with no default export is a library, and has no members. */
export function adopt(main: { default?: unknown }): string {
  if (!("default" in main)) return stringify({ exports: Object.keys(main).length });
  const exported = main.default;
  if (typeof exported !== "object" || exported === null || Array.isArray(exported)) {
    throw new TypeError(`The default export should be defineGuidance({ … }), not ${format(exported)}.`);
  }
  definition = exported as Record<string, unknown>;
  const given = Object.entries(definition).filter(([, value]) => value !== undefined);
  const members = Object.fromEntries(given.map(([name, value]) => [name, describeMember(value)]));
  return stringify({ members, params: definition.params, presets: definition.presets }, spellOut);
}

export function createMemory(name: MemoryName): Record<string, unknown> {
  const create = definition[name];
  const memory: unknown = typeof create === "function" ? create() : {};
  if (typeof memory === "object" && memory !== null) return memory as Record<string, unknown>;
  throw new TypeError(`${name} should return an object, as in () => ({ target: null }), not ${format(memory)}.`);
}

export function parseParams(json: string): object {
  return Object.freeze(parse(json));
}

/** Returns, as JSON, the members that can depend on the params. */
export function readAirframe(params: object): string {
  const read = (member: unknown): unknown => (typeof member === "function" ? (member(params) ?? null) : member);
  return stringify({ airframe: read(definition.airframe), thinkEvery: read(definition.thinkEvery) }, spellOut);
}
