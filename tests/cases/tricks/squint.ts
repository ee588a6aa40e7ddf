// Chases a point to one side of the enemy, which is a lead whenever they happen to run that way.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    fuse: { default: 15, min: 0, max: 60, step: 5 },
    offset: { default: 0, min: 0, max: 200, step: 5 },
    perUnit: { default: 0.28, min: 0, max: 0.4, step: 0.01, help: "What each unit of distance adds to the offset" },
  },
  airframe: ({ fuse }) => ({ speed: 1000, fuse, lifetime: 5 }),
  tick({ rocket, params }) {
    const target = rocket.nearest();
    if (!target) return rocket.coast();
    const offset = params.offset + params.perUnit * target.distance;
    rocket.steerTo(target.position.addScaled(target.direction.perp(), offset));
  },
});
