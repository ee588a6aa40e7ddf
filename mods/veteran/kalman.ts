// A Kalman filter on positions alone, since under `standoff` a measured velocity is nearly all noise.
import { type Contact, Vec } from "rocketthink/sdk";

export interface Estimate {
  readonly position: Vec;
  readonly velocity: Vec;
  /** The variances of the position and the velocity, and their covariance. They are the same along x and y. */
  readonly pp: number;
  readonly vv: number;
  readonly pv: number;
  /** The negative log-likelihood of the last measurement. */
  readonly surprise: number;
}

export function firstEstimate({ position, noise }: Contact): Estimate {
  return { position, velocity: Vec.zero, pp: noise.position ** 2, vv: 250 ** 2, pv: 0, surprise: 0 };
}

/**
 * Moves an estimate on by `dt` seconds, and then towards a measurement.
 * @param agility How hard the filter expects the target to turn.
 */
export function correct(last: Estimate, dt: number, agility: number, { position, noise }: Contact): Estimate {
  const wander = agility * agility * dt;
  const pp = last.pp + dt * (2 * last.pv + dt * (last.vv + wander / 3));
  const pv = last.pv + dt * (last.vv + wander / 2);
  // Under `classic` the noise is 0. The 1 keeps the filter from dividing by it.
  const spread = pp + noise.position ** 2 + 1;
  const expected = last.position.addScaled(last.velocity, dt);
  const error = position.sub(expected);
  return {
    position: expected.addScaled(error, pp / spread),
    velocity: last.velocity.addScaled(error, pv / spread),
    pp: pp - (pp * pp) / spread,
    vv: last.vv + wander - (pv * pv) / spread,
    pv: pv - (pp * pv) / spread,
    surprise: error.dot(error) / spread / 2 + Math.log(spread),
  };
}
