// One rocket on the way in, and several at the end. A gun stops one rocket and then has to reload, so
// the burst gets through where a single warhead would not. Hold the trigger to burst early.
import { defineGuidance, intercept, toRadians } from "rocketthink/sdk";

const AHEAD = { halfAngle: toRadians(70) };

export default defineGuidance({
  airframe: { speed: 650, lifetime: 5, color: "#ff6b6b" },
  params: {
    count: { default: 5, min: 2, max: 8, step: 1, help: "How many fragments share the warhead" },
    burstRange: { default: 520, min: 100, max: 1200, step: 10, help: "How far from the target it bursts" },
    fanSeconds: { default: 0.16, min: 0, max: 0.5, step: 0.01, help: "How long the fragments fly apart" },
  },
  // Each fragment starts with a copy of this, so all of them go on after the same enemy.
  state: () => ({ target: null as number | null }),

  tick({ rocket, world, state, params, draw }) {
    const target = world.find(state.target) ?? rocket.nearest(AHEAD);
    state.target = target?.id ?? null;
    rocket.lock(target);

    // Fragments run this same code, so without the test of `generation` they would split again.
    const { index, size, generation } = rocket.fragment;
    if (generation === 0) {
      const isNear = target && rocket.position.distanceTo(target.position) < params.burstRange;
      if (isNear || rocket.trigger) return rocket.split(params.count);
      draw.circle(rocket.position, params.burstRange);
    } else if (rocket.age < params.fanSeconds) {
      // They all begin on one course, and a fragment's age begins at 0. `side` runs from −1 to 1.
      const side = (2 * index - (size - 1)) / Math.max(1, size - 1);
      return rocket.turn(side * rocket.limits.maxAccel);
    }

    if (target) rocket.steerTo(intercept(rocket.position, rocket.speed, target)?.point ?? target.position);
    else rocket.coast();
  },
});
