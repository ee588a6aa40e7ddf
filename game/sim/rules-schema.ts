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
  opsPerTick: integerFrom(0, 1e15),
  opsPerCall: integerFrom(0, 1e15),
  seekerRange: numberFrom(0, 1e12),
  seekerHalfAngleDeg: about("The widest angle off the nose that a seeker sees.", numberFrom(0, 180)),
  seekerPeriod: about("Seconds between a seeker's samples.", numberFrom(0, 60)),
  positionNoise: about("The standard deviation of a position at no distance, in units.", numberFrom(0, 1e6)),
  rangeNoise: about("The share of the distance that is added to positionNoise.", numberFrom(0, 1)),
  velocityNoise: about("The standard deviation of a velocity, in u/s.", numberFrom(0, 1e6)),
  lag: about("The time constant of the steering, in seconds.", numberFrom(0, 60)),
  flareLifetime: about("In seconds. With 0, players have no flares.", numberFrom(0, 10)),
  flareCooldown: about("In seconds.", numberFrom(0.5, MAX_DURATION)),
  speedPrice: about("Warhead is divided by 1 + this for each 1,000 u/s over 600.", price),
  salvoPrice: about("maxAccel is divided by 1 + this × (√salvo − 1).", price),
  fusePrice: about("Warhead is divided by 1 + this for each 100 u of fuse.", price),
  lifetimePrice: about("maxAccel is divided by 1 + this for each second over 5.", price),
};

/** The rules that a file sets. The rest come from a ruleset. */
export const rulesSchema = fields(recordFrom(keysOf(RANGES), (name) => v.exactOptional(RANGES[name])));
