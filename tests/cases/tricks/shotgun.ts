// Chases, and splits into a fan that covers wherever the enemy may run.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    fuse: { default: 15, min: 0, max: 60, step: 5 },
    count: { default: 2, min: 2, max: 8, step: 1 },
    range: { default: 800, min: 200, max: 2000, step: 10 },
    width: { default: 70, min: 0, max: 400, step: 10 },
  },
  airframe: ({ fuse }) => ({ speed: 1000, fuse, lifetime: 5 }),
  tick({ rocket, params }) {
    const target = rocket.nearest();
    if (!target) return rocket.coast();
    const { generation, index, size } = rocket.fragment;
    if (generation === 0 && target.distance < params.range) return rocket.split(params.count);
    const side = size > 1 ? (2 * index) / (size - 1) - 1 : 0;
    rocket.steerTo(target.position.addScaled(target.direction.perp(), side * params.width));
  },
});
