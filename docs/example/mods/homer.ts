import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 300, lifetime: 10 },
  state: () => ({ range: 0 }),

  tick({ rocket, state, draw }) {
    const target = rocket.nearest();
    if (!target) return;
    state.range = Math.round(target.distance);
    rocket.steerTo(target.position);
    draw.line(rocket.position, target.position);
  },
});
