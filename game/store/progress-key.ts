/** The key under which a challenge's progress is stored. */

import { Hash } from "#runtime";
import { LADDER } from "../lab/challenges/ladder.ts";
import type { NamedChallenge } from "../lab/challenges/medals.ts";
import { DEFAULT_RULES } from "../sim/rules.ts";

/**
 * Stored keys were hashed from scenarios that had only these rules. Any other rule is hashed only when it is not at its
 * default, and so is each of `OPTIONAL_LISTS`, so that adding to the format takes away nobody's medal.
 */
// biome-ignore format: a name on each line would be longer than the rest of the file.
const ALWAYS_HASHED = new Set([
  "maxAccel", "minSpeed", "maxSpeed", "maxLifetime", "maxSalvo", "maxFuse", "maxRockets", "knockback", "opsPerTick",
  "opsPerCall", "seekerRange", "seekerHalfAngleDeg", "seekerPeriod", "positionNoise", "rangeNoise", "velocityNoise",
  "lag", "flareLifetime", "flareCooldown", "speedPrice", "salvoPrice", "fusePrice", "lifetimePrice",
]);
const OPTIONAL_LISTS = new Set(["pits", "spawns", "pickups"]);

/** A medal in someone's own challenge holds only for the version that it was won in. Its wording may change. */
export function progressKeyOf({ name, scenario }: NamedChallenge): string {
  if (Object.hasOwn(LADDER, name)) return name;
  const { description: _, challenge, ...rest } = scenario;
  const defaults = new Map(Object.entries(DEFAULT_RULES));
  const rules = Object.entries(rest.rules).filter(
    ([rule, value]) => ALWAYS_HASHED.has(rule) || value !== defaults.get(rule),
  );
  const flown = Object.entries({ ...rest, rules: Object.fromEntries(rules) }).filter(
    ([field, value]) => !(OPTIONAL_LISTS.has(field) && Array.isArray(value) && value.length === 0),
  );
  return `${name} ${new Hash().text(JSON.stringify([Object.fromEntries(flown), challenge.medals, challenge.best]))}`;
}
