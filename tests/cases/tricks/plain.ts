// A plain law on any airframe: it steers by the seeker's last word, with no filter.
import { defineGuidance } from "rocketthink/sdk";
export default defineGuidance({
  params: {
    speed: { default: 1000, min: 1000, max: 1200, step: 10 },
    fuse: { default: 15, min: 0, max: 120, step: 5 },
    salvo: { default: 1, min: 1, max: 8, step: 1 },
    lead: { default: 0, min: 0, max: 1.5, step: 0.05 },
    blast: { default: 0, min: 0, max: 200, step: 5, help: "It detonates by hand once a contact this near is lost" },
  },
  airframe: ({ speed, fuse, salvo }) => ({ speed, fuse, salvo, lifetime: 5 }),
  state: () => ({ distance: Infinity }),
  tick({ rocket, state, params }) {
    const target = rocket.nearest();
    if (!target) return state.distance < params.blast ? rocket.detonate() : rocket.coast();
    state.distance = target.distance;
    rocket.steerTo(target.position.addScaled(target.velocity, (params.lead * target.distance) / rocket.speed));
  },
});
