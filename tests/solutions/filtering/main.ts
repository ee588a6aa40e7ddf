import { intercept } from "rocketthink/sdk";

/** One step of a Kalman filter for a steady velocity. `wander` is the variance that the velocity gains in a second. */
export function predict({ time, position, velocity, pp, pv, vv }, now, wander = 0) {
  const dt = now - time;
  const added = wander * dt;
  return {
    time: now,
    position: position.addScaled(velocity, dt),
    velocity,
    pp: pp + dt * (2 * pv + dt * (vv + added / 3)),
    pv: pv + dt * (vv + added / 2),
    vv: vv + added,
  };
}

export function firstEstimate({ seenAt, position, velocity, noise }) {
  const share = 250 ** 2 / (250 ** 2 + noise.velocity ** 2);
  const [pp, vv] = [noise.position ** 2 + 1, share * noise.velocity ** 2 + 1];
  return { time: seenAt, position, velocity: velocity.scale(share), pp, pv: 0, vv };
}

/** Returns the corrected estimate, with the measurement's log likelihood as `fit`. */
export function correct({ time, position, velocity, pp, pv, vv }, seen) {
  const [rp, rv] = [seen.noise.position ** 2 + 1, seen.noise.velocity ** 2 + 1];
  const divisor = (pp + rp) * (vv + rv) - pv * pv;
  const [kpp, kpv] = [(pp * (vv + rv) - pv * pv) / divisor, (pv * rp) / divisor];
  const [kvp, kvv] = [(pv * rv) / divisor, (vv * (pp + rp) - pv * pv) / divisor];
  const [off, faster] = [seen.position.sub(position), seen.velocity.sub(velocity)];
  const surprise = ((vv + rv) * off.dot(off) - 2 * pv * off.dot(faster) + (pp + rp) * faster.dot(faster)) / divisor;
  return {
    time,
    position: position.addScaled(off, kpp).addScaled(faster, kpv),
    velocity: velocity.addScaled(off, kvp).addScaled(faster, kvv),
    pp: kpp * rp,
    pv: kpv * rv,
    vv: kvv * rv,
    fit: -surprise / 2 - Math.log(divisor),
  };
}

/** Nulls the zero-effort miss of a point that is to be reached in `seconds`, allowing for the steering's lag. */
export function steerToMeet(rocket, point, seconds, gain = 4) {
  const { lag } = rocket.limits;
  const offset = point.sub(rocket.position);
  if (offset.dot(rocket.forward) < offset.length() / 2) return rocket.steerTo(point);
  const drift = lag * (seconds - lag * (1 - Math.exp(-seconds / lag)));
  const miss = offset.addScaled(rocket.acceleration, -drift).dot(rocket.forward.perp());
  const reach = Math.max((seconds * seconds) / 2 - drift, 1e-4);
  rocket.turn(((gain / 2) * miss) / reach);
}

export function steerAt(rocket, target, gain) {
  const { point = target.position, time = 1 } = intercept(rocket.position, rocket.speed, target) ?? {};
  steerToMeet(rocket, point, time, gain);
}

/** Detonates at the nearest approach to where the target is believed to be, if the rocket has not struck it by then. */
export function detonateIfPassing(rocket, { position, velocity }, within = 90) {
  const offset = position.sub(rocket.position);
  if (offset.length() < within && offset.dot(rocket.velocity.sub(velocity)) < 0) rocket.detonate();
}
