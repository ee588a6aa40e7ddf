// Chases, sticks to the wall behind the enemy when it misses, and leaps at them from there for 15 s.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    fuse: { default: 15, min: 0, max: 60, step: 5 },
    salvo: { default: 1, min: 1, max: 8, step: 1 },
    reach: { default: 300, min: 0, max: 900, step: 10 },
    lifetime: { default: 15, min: 3, max: 15, step: 1 },
  },
  airframe: ({ fuse, salvo, lifetime }) => ({ speed: 1000, fuse, salvo, lifetime, onWall: "stick" }),
  tick({ rocket, params }) {
    const target = rocket.nearest();
    if (!target) return rocket.coast();
    if (!rocket.isStuck) rocket.steerTo(target.position);
    else if (target.distance < params.reach) rocket.release(target.direction);
  },
});
