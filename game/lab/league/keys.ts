/**
 * A result's file is named by all that the result depends on, so that a result is never used for other code or rules.
 * The keys are cut from SHA-256, because a stranger could make a mod with any other mod's `hash`.
 */

import { type CompiledMod, digest } from "#runtime";
import { RULES_FINGERPRINT, RULESETS } from "../../sim/rules.ts";
import { DUEL } from "../fights/duel.ts";
import type { LeagueRules } from "./pairing.ts";

const MOD_KEY_DIGITS = 24;
const RULES_KEY_DIGITS = 12;
const PAIR_KEY = /^([\da-f]{24})-([\da-f]{24})-([\da-f]{12})$/;

const keyOf = (value: unknown, digits: number): string =>
  digest(new TextEncoder().encode(JSON.stringify(value))).slice(0, digits);

/** The key covers the text of the code, so it does not change with a file's encoding, its line endings or a README. */
export function keyOfMod(mod: CompiledMod): string {
  const parts = [mod, ...(mod.libraries ?? [])].map(({ source: { id, files } }) => [
    id,
    Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1)),
  ]);
  return keyOf(parts, MOD_KEY_DIGITS);
}

export function keyOfRules({ ruleset, rounds, maps, pilot }: LeagueRules): string {
  const venues = maps.slice(0, rounds).map(({ map }) => map);
  return keyOf(
    [RULES_FINGERPRINT, RULESETS[ruleset], DUEL, rounds, venues, pilot && keyOfMod(pilot)],
    RULES_KEY_DIGITS,
  );
}

export const keyOfPair = (first: string, second: string, rules: string): string => `${first}-${second}-${rules}`;

/** Returns undefined for a name that is not a pair's key. */
export function splitPairKey(key: string): { readonly entries: readonly string[]; readonly rules: string } | undefined {
  const [, first = "", second = "", rules] = PAIR_KEY.exec(key) ?? [];
  return rules === undefined ? undefined : { entries: [first, second], rules };
}
