/** Parses and validates the values of command-line flags. */

import { InputError, spellingOf, suggest } from "#runtime";
import { RULESET_NAMES, type RulesetName } from "../sim/rules.ts";

export function parseWholeNumber(flag: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InputError(`${flag} takes a whole number from ${min} to ${max}, not "${text}".`);
}

export function parseCount(flag: string, text: string | undefined, max: number): number | undefined {
  return text === undefined ? undefined : parseWholeNumber(flag, text, 1, max);
}

export function parseSeed(text: string | undefined): number | undefined {
  return text === undefined ? undefined : parseWholeNumber("--seed", text, 0, Number.MAX_SAFE_INTEGER);
}

export interface RulesetOption {
  readonly ruleset?: string | undefined;
}

export function parseRuleset({ ruleset }: RulesetOption): RulesetName | undefined {
  return ruleset === undefined ? undefined : parseChoice("--ruleset", ruleset, RULESET_NAMES);
}

export function parseChoice<const Choice extends string>(
  flag: string,
  text: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((known) => known === spellingOf(text, choices));
  if (choice === undefined) throw new InputError(`${flag} cannot be "${text}". ${suggest(text, choices)}`);
  return choice;
}
