// A Kalman filter that never forgets, since the target never turns.
import { correct, detonateIfPassing, firstEstimate, predict, steerAt } from "filtering";
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { lifetime: 5 },
  state: () => ({ estimate: null }),
  tick({ rocket, world, state }) {
    const seen = rocket.nearest();
    if (seen && !state.estimate) state.estimate = firstEstimate(seen);
    if (!state.estimate) return;
    if (seen?.seenAt > state.estimate.time) state.estimate = correct(predict(state.estimate, seen.seenAt), seen);
    const target = predict(state.estimate, world.time);
    steerAt(rocket, target);
    detonateIfPassing(rocket, target);
  },
});
