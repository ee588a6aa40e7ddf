// A Kalman filter on positions alone, since under `standoff` a measured velocity is nearly all noise. It estimates the
// acceleration too, so it follows a player through a turn, where `tracker`'s filter is always behind.
import { type Contact, type Mover, Vec } from "rocketthink/sdk";

export interface Motion extends Mover {
  readonly acceleration: Vec;
}

export interface Estimate extends Motion {
  /** `pp` is the position's variance, `pv` its covariance with the velocity, and so on. They serve both x and y. */
  readonly covariance: Readonly<Record<"pp" | "pv" | "pa" | "vv" | "va" | "aa", number>>;
}

const RUN_SPEED = 320;
const RUN_ACCEL = 600;
/** How far the filter expects the acceleration to wander in a second. */
const JERK = 1800;

export function firstEstimate({ position, noise }: Contact): Estimate {
  const covariance = { pp: noise.position ** 2, pv: 0, pa: 0, vv: 250 ** 2, va: 0, aa: 300 ** 2 };
  return { position, velocity: Vec.zero, acceleration: Vec.zero, covariance };
}

/** Moves an estimate on by `dt` seconds, and then towards a measurement. */
export function correct(last: Estimate, dt: number, { position, noise }: Contact): Estimate {
  const was = last.covariance;
  const half = (dt * dt) / 2;
  // This is the textbook's F P Fᵀ + Q, with each line using the ones above it to save work.
  const aa = was.aa + JERK * JERK * dt;
  const va = was.va + dt * was.aa;
  const vv = was.vv + dt * (was.va + va);
  const pa = was.pa + dt * was.va + half * was.aa;
  const pv = was.pv + dt * (was.vv + pa) + half * was.va;
  const pp = was.pp + dt * (was.pv + pv) + half * (was.pa - pa);

  // Under `classic` the noise is 0. The 1 keeps the filter from dividing by it.
  const spread = pp + noise.position ** 2 + 1;
  const [p, v, a] = [pp / spread, pv / spread, pa / spread];
  const expected = last.position.addScaled(last.velocity, dt).addScaled(last.acceleration, half);
  const error = position.sub(expected);
  return {
    position: expected.addScaled(error, p),
    velocity: last.velocity.addScaled(last.acceleration, dt).addScaled(error, v),
    acceleration: last.acceleration.addScaled(error, a),
    covariance: {
      pp: pp - p * pp,
      pv: pv - p * pv,
      pa: pa - p * pa,
      vv: vv - v * pv,
      va: va - v * pa,
      aa: aa - a * pa,
    },
  };
}

/** How far a player will go in so many seconds, if they carry on as they are. */
export function travel({ velocity, acceleration }: Motion, seconds: number): Vec {
  const mean = velocity.addScaled(acceleration.clampLength(RUN_ACCEL), seconds / 2);
  return mean.clampLength(RUN_SPEED).scale(seconds);
}
