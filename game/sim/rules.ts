/** The arena's constants, taken from Quake 3 where it has an equivalent, and the rules that a match may override. */
import { type Airframe, type BudgetRules, clamp, DEFAULT_BUDGET, type Limits } from "#runtime";

/** Ten milliseconds is the UT2004 tutorial's tick, and divides Quake 3's 50 ms think. */
export const TICKS_PER_SECOND = 100;
export const DT = 1 / TICKS_PER_SECOND;

/**
 * Derived from the hash and the op counts of the reference match in the tests, so it changes whenever the rules or the
 * op costs do. When a replay fails to verify, the fingerprint tells a change of rules from a damaged file.
 */
export const RULES_FINGERPRINT = "b65564f6991572eb";

export const PLAYER_RADIUS = 16;
export const SPAWN_HEALTH = 125;
export const RUN_SPEED = 320;
/** A player's running acceleration, and the rate at which knockback decays. Both are in units per second squared. */
export const RUN_ACCEL = 2600;
export const SHOVE_DECAY = 900;
export const REFIRE_SECONDS = 0.8;
export const RESPAWN_SECONDS = 2;

export const SHOT_DAMAGE = 100;
export const BLAST_RADIUS = 120;
export const SELF_DAMAGE_FACTOR = 0.5;

/** The dash's speed is applied as knockback, and decays in the same way. Times are in seconds. */
export const DASH = { speed: 520, cooldown: 2.5 } as const;
/**
 * The gun strikes a body within `spread` of its line of fire. A rocket crosses the gun's range in about one cooldown,
 * so a player gets one shot at it.
 */
export const GUN = { name: "the gun", range: 260, spread: 20, damage: 15, cooldown: 0.6 } as const;
export const PICKUP = { radius: 16, health: 50, respawn: 15 } as const;

export interface Rules extends Limits, BudgetRules {
  readonly maxLifetime: number;
  readonly maxSalvo: number;
  readonly maxFuse: number;
  readonly maxRockets: number;
  /** The speed that a blast gives a player, in units per second for each point of damage. */
  readonly knockback: number;
}

export const DEFAULT_RULES: Rules = {
  maxAccel: 2000,
  minSpeed: 300,
  maxSpeed: 1500,
  maxLifetime: 15,
  maxSalvo: 8,
  maxFuse: 120,
  maxRockets: 2000,
  knockback: 5,
  ...DEFAULT_BUDGET,
};

export function toTicks(seconds: number): number {
  return Math.round(seconds * TICKS_PER_SECOND);
}

export function toSeconds(ticks: number): number {
  return ticks / TICKS_PER_SECOND;
}

export function clampAirframe(airframe: Airframe, rules: Rules): Airframe {
  return {
    ...airframe,
    speed: clamp(airframe.speed, rules.minSpeed, rules.maxSpeed),
    lifetime: clamp(airframe.lifetime, DT, Math.max(DT, rules.maxLifetime)),
    salvo: clamp(Math.round(airframe.salvo), 1, rules.maxSalvo),
    fuse: clamp(airframe.fuse, 0, rules.maxFuse),
  };
}
