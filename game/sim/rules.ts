/** The arena's constants, taken from Quake 3 where it has an equivalent, and the rules that a match may override. */
import { type BudgetRules, DEFAULT_BUDGET, keysOf, type Limits, type SeekerRules } from "#runtime";

/** Ten milliseconds is the UT2004 tutorial's tick, and divides Quake 3's 50 ms think. */
export const TICKS_PER_SECOND = 100;
export const DT = 1 / TICKS_PER_SECOND;

/**
 * Derived from the hash and the op counts of the reference match in the tests, so it changes whenever the rules or the
 * op costs do. When a replay fails to verify, the fingerprint tells a change of rules from a damaged file.
 */
export const RULES_FINGERPRINT = "0b1a1552d296ad6e";

export const PLAYER_RADIUS = 16;
export const SPAWN_HEALTH = 125;
export const RUN_SPEED = 320;
/** A player's running acceleration, and the rate at which knockback decays. Both are in units per second squared. */
export const RUN_ACCEL = 2600;
export const SHOVE_DECAY = 900;
export const REFIRE_SECONDS = 0.8;
export const RESPAWN_SECONDS = 2;

export const SHOT_DAMAGE = 100;
export const SELF_DAMAGE_FACTOR = 0.5;

/** The dash's speed is applied as knockback, and decays in the same way. */
export const DASH_SPEED = 520;
/** The gun strikes a body within `radius` of its line of fire. */
export const GUN = { name: "the gun", range: 260, radius: 20, damage: 15 } as const;
/** A flare is thrown at this speed, on top of its player's velocity. It loses `drag` times its speed each second. */
export const FLARE = { speed: 300, drag: 1.5 } as const;
export const PICKUP = { radius: 16, health: 50, respawn: 15 } as const;

export interface Rules extends Required<Limits>, BudgetRules {
  readonly maxLifetime: number;
  readonly maxSalvo: number;
  readonly maxFuse: number;
  readonly maxRockets: number;
  /** The speed that a blast gives a player, in units per second for each point of damage. */
  readonly knockback: number;
  readonly blastRadius: number;
  /** The least damage with which a blast destroys an enemy rocket. */
  readonly rocketArmour: number;
  /** Replaces `RUN_ACCEL`, and gives a runner momentum, which a wall takes away. */
  readonly runAccel?: number;
  readonly dashCooldown: number;
  readonly gunCooldown: number;
  /** The standard deviation of the gun's error across its line of fire, in units, which is the same at every range. */
  readonly gunSpread: number;
  /** With 1, a mod cannot foresee any random number, and no spawn point depends on where an enemy is. */
  readonly keyedRandom: number;
  readonly seekerRange: number;
  readonly seekerHalfAngleDeg: number;
  readonly seekerPeriod: number;
  readonly positionNoise: number;
  readonly rangeNoise: number;
  readonly velocityNoise: number;
  readonly facingNoiseDeg: number;
  readonly sensorDelay: number;
  /** The rest of a pilot's sensor. Each rule that is left out is the same as the seeker's. */
  readonly sensorRange?: number;
  readonly sensorPeriod?: number;
  readonly sensorPositionNoise?: number;
  readonly sensorRangeNoise?: number;
  readonly sensorVelocityNoise?: number;
  /** With a lifetime of 0, players have no flares. */
  readonly flareLifetime: number;
  readonly flareCooldown: number;
  /** `airframe.ts` has the formula for each price. */
  readonly speedPrice: number;
  readonly salvoPrice: number;
  readonly fusePrice: number;
  readonly lifetimePrice: number;
  readonly salvoWarheadPrice: number;
  readonly bouncePrice: number;
  readonly stickPrice: number;
}

const NO_SEEKER = {
  seekerRange: 1e12,
  seekerHalfAngleDeg: 180,
  seekerPeriod: 0,
  positionNoise: 0,
  rangeNoise: 0,
  velocityNoise: 0,
  facingNoiseDeg: 0,
  sensorDelay: 0,
};
const SENSOR_RULES = [
  "sensorRange",
  "sensorPeriod",
  "sensorPositionNoise",
  "sensorRangeNoise",
  "sensorVelocityNoise",
] as const;

export const DEFAULT_RULES: Rules = {
  maxAccel: 2000,
  minSpeed: 300,
  maxSpeed: 1500,
  maxLifetime: 15,
  maxSalvo: 8,
  maxFuse: 120,
  maxRockets: 2000,
  knockback: 5,
  blastRadius: 120,
  rocketArmour: 0,
  dashCooldown: 2.5,
  // A rocket crosses the gun's range in about one cooldown, so a player gets one shot at it.
  gunCooldown: 0.6,
  gunSpread: 0,
  keyedRandom: 0,
  ...DEFAULT_BUDGET,
  ...NO_SEEKER,
  lag: 0,
  flareLifetime: 0,
  flareCooldown: 4,
  speedPrice: 0,
  salvoPrice: 0,
  fusePrice: 0,
  lifetimePrice: 0,
  salvoWarheadPrice: 0,
  bouncePrice: 0,
  stickPrice: 0,
};

export const RULESET_NAMES = ["classic", "advanced", "standoff"] as const;
export type RulesetName = (typeof RULESET_NAMES)[number];

const ADVANCED: Rules = {
  ...DEFAULT_RULES,
  seekerRange: 1500,
  seekerHalfAngleDeg: 60,
  seekerPeriod: 0.05,
  positionNoise: 10,
  rangeNoise: 0.04,
  velocityNoise: 300,
  lag: 0.1,
  flareLifetime: 1.2,
  speedPrice: 0.5,
  salvoPrice: 1,
  fusePrice: 1,
  lifetimePrice: 0.02,
};

/** `npm run bench standoff` measures what these numbers were calibrated to. */
const STANDOFF: Rules = {
  ...ADVANCED,
  keyedRandom: 1,
  // A player who can turn round within a rocket's response time makes every estimate of their velocity worthless, and
  // then a guessed lead does as well as a filter.
  runAccel: 600,
  // A fast rocket with a small blast has to lead its target: one that chases passes behind.
  minSpeed: 1000,
  maxSpeed: 1200,
  maxAccel: 2400,
  blastRadius: 15,
  // A measured velocity is nearly all noise, so a lead has to come from filtering the positions.
  seekerRange: 3000,
  seekerPeriod: 0.04,
  positionNoise: 6,
  rangeNoise: 0.005,
  velocityNoise: 1500,
  facingNoiseDeg: 10,
  // The sensor is good enough to predict a near rocket by, and too poor to steer a far one by.
  sensorRange: 3000,
  sensorPeriod: 0.05,
  sensorDelay: 0.1,
  sensorPositionNoise: 5,
  sensorRangeNoise: 0.025,
  sensorVelocityNoise: 1500,
  rocketArmour: 20,
  // A dash or the gun saves a player who predicts nothing, so each is rare.
  gunSpread: 45,
  gunCooldown: 6,
  dashCooldown: 10,
  flareCooldown: 3,
  // Even the slowest rocket needs four hits for a frag, so a few lucky ones do not decide a duel.
  speedPrice: 3.75,
  fusePrice: 0.5,
  salvoWarheadPrice: 1.5,
  bouncePrice: 3,
  stickPrice: 3,
};

/** A released ruleset never changes, since users' scores and expectations depend on it. */
export const RULESETS: Readonly<Record<RulesetName, Rules>> = {
  classic: DEFAULT_RULES,
  advanced: ADVANCED,
  standoff: STANDOFF,
};

/** Returns the ruleset that has exactly these rules, if one does. */
export function rulesetOf(rules: Rules): RulesetName | undefined {
  return RULESET_NAMES.find((name) => keysOf(rules).every((rule) => RULESETS[name][rule] === rules[rule]));
}

/** Rockets have seekers, and pilots sensors, as soon as any rule of either differs from `classic`. */
export function seekerOf(rules: Rules): SeekerRules | undefined {
  const hasSensorRule = SENSOR_RULES.some((name) => rules[name] !== undefined);
  if (!hasSensorRule && keysOf(NO_SEEKER).every((name) => rules[name] === NO_SEEKER[name])) return undefined;
  const { seekerRange: range, seekerPeriod: period, positionNoise, rangeNoise, velocityNoise } = rules;
  const halfAngle = (rules.seekerHalfAngleDeg / 180) * Math.PI;
  const facingNoise = (rules.facingNoiseDeg / 180) * Math.PI;
  return { range, halfAngle, period, positionNoise, rangeNoise, velocityNoise, facingNoise, delay: 0 };
}

export function sensorOf(rules: Rules, seeker: SeekerRules): SeekerRules {
  return {
    ...seeker,
    halfAngle: Math.PI,
    delay: rules.sensorDelay,
    range: rules.sensorRange ?? seeker.range,
    period: rules.sensorPeriod ?? seeker.period,
    positionNoise: rules.sensorPositionNoise ?? seeker.positionNoise,
    rangeNoise: rules.sensorRangeNoise ?? seeker.rangeNoise,
    velocityNoise: rules.sensorVelocityNoise ?? seeker.velocityNoise,
  };
}

export function toTicks(seconds: number): number {
  return Math.round(seconds * TICKS_PER_SECOND);
}

export function toSeconds(ticks: number): number {
  return ticks / TICKS_PER_SECOND;
}
