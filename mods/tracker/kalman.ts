// A Kalman filter for a target that keeps a nearly steady velocity. The noise is the same along x and y,
// so one covariance of three numbers serves both, and no matrices are needed.
import type { Contact, Vec } from "rocketthink/sdk";

export interface Estimate {
  readonly time: number;
  readonly position: Vec;
  readonly velocity: Vec;
  readonly positionVariance: number;
  readonly velocityVariance: number;
  /** How far an error in the position goes with one in the velocity. */
  readonly covariance: number;
}

/** Under `classic` the noise is 0. The floor keeps the filter from dividing by it. */
const varianceOf = (noise: number): number => Math.max(noise * noise, 1);

export function firstEstimate({ seenAt, position, velocity, noise }: Contact): Estimate {
  const [positionVariance, velocityVariance] = [varianceOf(noise.position), varianceOf(noise.velocity)];
  return { time: seenAt, position, velocity, positionVariance, velocityVariance, covariance: 0 };
}

/** Moves the estimate on to a later time. It grows less sure, since the target may have turned. */
export function predict(last: Estimate, time: number, agility: number): Estimate {
  const dt = time - last.time;
  const wander = agility * agility * dt;
  return {
    time,
    position: last.position.addScaled(last.velocity, dt),
    velocity: last.velocity,
    positionVariance: last.positionVariance + dt * (2 * last.covariance + dt * (last.velocityVariance + wander / 3)),
    velocityVariance: last.velocityVariance + wander,
    covariance: last.covariance + dt * (last.velocityVariance + wander / 2),
  };
}

/** How far a measurement is from the estimate, in squared standard deviations. */
export function surprise(expected: Estimate, { position, velocity, noise }: Contact): number {
  const ofPosition =
    position.distanceTo(expected.position) ** 2 / (expected.positionVariance + varianceOf(noise.position));
  return (
    ofPosition +
    velocity.distanceTo(expected.velocity) ** 2 / (expected.velocityVariance + Math.max(noise.velocity, 300) ** 2)
  );
}

/** Moves the estimate towards a measurement, by as much as the measurement is the surer of the two. */
export function correct(expected: Estimate, { position, velocity, noise }: Contact): Estimate {
  const { positionVariance: pp, velocityVariance: vv, covariance: pv } = expected;
  const [rp, rv] = [varianceOf(noise.position), varianceOf(noise.velocity)];
  // The four gains are the covariance times the inverse of itself plus the noise.
  const divisor = (pp + rp) * (vv + rv) - pv * pv;
  const [kpp, kpv] = [(pp * (vv + rv) - pv * pv) / divisor, (pv * rp) / divisor];
  const [kvp, kvv] = [(pv * rv) / divisor, (vv * (pp + rp) - pv * pv) / divisor];
  const [offBy, fasterBy] = [position.sub(expected.position), velocity.sub(expected.velocity)];
  return {
    time: expected.time,
    position: expected.position.addScaled(offBy, kpp).addScaled(fasterBy, kpv),
    velocity: expected.velocity.addScaled(offBy, kvp).addScaled(fasterBy, kvv),
    positionVariance: kpp * rp,
    velocityVariance: kvv * rv,
    covariance: kpv * rv,
  };
}
