/** The limits on a match that is read from a file, shared by scenarios and replays. */

import * as v from "valibot";
import { fields, integerFrom, numberFrom } from "#runtime";
import { DEFAULT_RULES, DT, type Rules } from "./rules.ts";

export const MAX_DURATION = 3600;
export const MAX_PLAYERS = 256;

export const rulesSchema = fields({
  maxAccel: v.optional(numberFrom(0, 1e18), DEFAULT_RULES.maxAccel),
  minSpeed: v.optional(numberFrom(0, 1e12), DEFAULT_RULES.minSpeed),
  maxSpeed: v.optional(numberFrom(0, 1e12), DEFAULT_RULES.maxSpeed),
  maxLifetime: v.optional(numberFrom(DT, 1e12), DEFAULT_RULES.maxLifetime),
  maxSalvo: v.optional(integerFrom(1, 1000), DEFAULT_RULES.maxSalvo),
  maxFuse: v.optional(numberFrom(0, 1e12), DEFAULT_RULES.maxFuse),
  maxRockets: v.optional(integerFrom(0, 1e12), DEFAULT_RULES.maxRockets),
  knockback: v.optional(numberFrom(0, 100), DEFAULT_RULES.knockback),
  opsPerTick: v.optional(integerFrom(0, 1e15), DEFAULT_RULES.opsPerTick),
  opsPerCall: v.optional(integerFrom(0, 1e15), DEFAULT_RULES.opsPerCall),
} satisfies Record<keyof Rules, unknown>);
