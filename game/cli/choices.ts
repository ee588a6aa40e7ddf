/** Makes sense of the scenarios and params named on a command line. */
import { existsSync, statSync } from "node:fs";
import { suggest } from "../../runtime/loader/near-miss.ts";
import type { ParamValue, ParamValues } from "../../runtime/loader/params.ts";
import { InputError } from "../../runtime/loader/problem.ts";
import { BUILT_IN_SCENARIOS } from "../lab/built-in.ts";
import { parseScenario, parseScenarioFile, type Scenario } from "../lab/scenario.ts";
import { readText } from "./files.ts";

export function findScenario(name: string): Scenario {
  const isFile = existsSync(name) && !statSync(name).isDirectory();
  if (!isFile && Object.hasOwn(BUILT_IN_SCENARIOS, name)) return parseScenario(BUILT_IN_SCENARIOS[name]);
  if (isFile || /[./\\]/.test(name)) return parseScenarioFile(name, readText(name));
  throw new InputError(`There is no scenario or file "${name}". ${suggest(name, Object.keys(BUILT_IN_SCENARIOS))}`);
}

export function parseParamValue(text: string): ParamValue {
  if (text === "true" || text === "false") return text === "true";
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

export function splitAssignment(flag: string, assignment: string): [name: string, value: string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined) throw new InputError(`${flag} takes name=value, not "${assignment}".`);
  return [name, value];
}

export function parseParams(assignments: readonly string[] = []): ParamValues {
  return Object.fromEntries(
    assignments.map((text) => splitAssignment("--param", text)).map(([name, value]) => [name, parseParamValue(value)]),
  );
}

export function parseWholeNumber(flag: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InputError(`${flag} takes a whole number from ${min} to ${max}, not "${text}".`);
}
