/** The limits on a match that is read from a file, shared by scenarios and replays. */

import * as v from "valibot";
import { about, fields, integerFrom, keysOf, numberFrom, recordFrom } from "#runtime";
import { DT, type Rules } from "./rules.ts";

export const MAX_DURATION = 3600;
export const MAX_PLAYERS = 256;

const price = numberFrom(0, 1000);

const RANGES: Record<keyof Rules, v.GenericSchema<number>> = {
  maxAccel: numberFrom(0, 1e18),
  minSpeed: numberFrom(0, 1e12),
  maxSpeed: numberFrom(0, 1e12),
  maxLifetime: numberFrom(DT, 1e12),
  maxSalvo: integerFrom(1, 1000),
  maxFuse: numberFrom(0, 1e12),
  maxRockets: integerFrom(0, 1e12),
  knockback: numberFrom(0, 100),
  blastRadius: about("The distance at which a blast's damage falls to 0.", numberFrom(1, 10_000)),
  rocketArmour: about("The least damage with which a blast destroys an enemy rocket.", numberFrom(0, 1000)),
  runAccel: about("How fast a player gains and loses speed, in u/s². Default: 2,600.", numberFrom(1, 1e6)),
  dashCooldown: about("In seconds.", numberFrom(DT, MAX_DURATION)),
  gunCooldown: about("In seconds.", numberFrom(DT, MAX_DURATION)),
  gunSpread: about("The standard deviation of the gun's error across its line, in units.", numberFrom(0, 1000)),
  keyedRandom: about("With 1, a mod cannot foresee noise or learn anything from a spawn point.", integerFrom(0, 1)),
  opsPerTick: integerFrom(0, 1e15),
  opsPerCall: integerFrom(0, 1e15),
  seekerRange: numberFrom(0, 1e12),
  seekerHalfAngleDeg: about("The widest angle off the nose that a seeker sees.", numberFrom(0, 180)),
  seekerPeriod: about("Seconds between a seeker's samples.", numberFrom(0, 60)),
  positionNoise: about("The standard deviation of a position at no distance, in units.", numberFrom(0, 1e6)),
  rangeNoise: about("The share of the distance that is added to positionNoise.", numberFrom(0, 1)),
  velocityNoise: about("The standard deviation of a velocity, in u/s.", numberFrom(0, 1e6)),
  facingNoiseDeg: about("The standard deviation of the direction that a player faces.", numberFrom(0, 180)),
  sensorDelay: about("Seconds until a pilot is given what its sensor measured.", numberFrom(0, 1)),
  sensorRange: about("A pilot's. Default: seekerRange.", numberFrom(0, 1e12)),
  sensorPeriod: about("A pilot's. Default: seekerPeriod.", numberFrom(0, 60)),
  sensorPositionNoise: about("A pilot's. Default: positionNoise.", numberFrom(0, 1e6)),
  sensorRangeNoise: about("A pilot's. Default: rangeNoise.", numberFrom(0, 1)),
  sensorVelocityNoise: about("A pilot's. Default: velocityNoise.", numberFrom(0, 1e6)),
  lag: about("The time constant of the steering, in seconds.", numberFrom(0, 60)),
  flareLifetime: about("In seconds. With 0, players have no flares.", numberFrom(0, 10)),
  flareCooldown: about("In seconds.", numberFrom(0.5, MAX_DURATION)),
  speedPrice: about("Warhead is divided by 1 + this for each 1,000 u/s over 600.", price),
  salvoPrice: about("maxAccel is divided by 1 + this × (√salvo − 1).", price),
  fusePrice: about("Warhead is divided by 1 + this for each 100 u of fuse.", price),
  lifetimePrice: about("maxAccel is divided by 1 + this for each second over 5.", price),
  salvoWarheadPrice: about("Warhead is divided by 1 + this × (√salvo − 1).", price),
  bouncePrice: about("A bouncing rocket's warhead is divided by 1 + this.", price),
  stickPrice: about("A sticking rocket's warhead is divided by 1 + this.", price),
};

/** The rules that a file sets. The rest come from a ruleset. */
export const rulesSchema = fields(recordFrom(keysOf(RANGES), (name) => v.exactOptional(RANGES[name])));
