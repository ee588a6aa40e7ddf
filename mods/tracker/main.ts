// Guidance for the `advanced` rules, where every measurement is wrong and the steering is late. It flies
// at what a Kalman filter believes, and not at what the seeker has just said.
import { defineGuidance, timeToGo } from "rocketthink/sdk";
import { correct, type Estimate, firstEstimate, predict, surprise } from "./kalman.ts";

/** A measurement that is more surprising than this is not of the target. About 4 is usual. */
const GATE = 30;
const LOST_AFTER_SECONDS = 0.5;

export default defineGuidance({
  params: {
    speed: { default: 600, min: 300, max: 1500, step: 10, help: "Slower gives the filter more measurements" },
    agility: { default: 150, min: 10, max: 2000, step: 10, help: "How hard the filter expects the target to turn" },
    gain: { default: 3, min: 1, max: 8, step: 0.1, help: "The navigation constant, N" },
    lead: { default: 1, min: 0, max: 1.5, step: 0.05, help: "How much of the target's velocity it expects to last" },
    fuse: { default: 0, min: 0, max: 120, step: 5, help: "How near a miss it explodes at" },
  },
  presets: { standoff: { speed: 1000, agility: 450, gain: 7, lead: 0.75, fuse: 10 } },
  airframe: ({ speed, fuse }) => ({ speed, fuse, lifetime: 5, color: "#d2a8ff" }),
  state: () => ({ estimate: null as Estimate | null }),

  think({ rocket, state, params }) {
    const contacts = rocket.scan({ limit: 4 });
    const [nearest] = contacts;
    if (!nearest) return;
    // An old estimate is good enough to come round on after a miss, but not to judge a measurement by.
    if (!state.estimate || nearest.seenAt - state.estimate.time > LOST_AFTER_SECONDS)
      state.estimate = firstEstimate(nearest);
    // The seeker repeats itself between samples, and a measurement must be counted only once.
    if (nearest.seenAt <= state.estimate.time) return;

    // A flare can take its player's id, so ids are ignored. The target is whichever contact is most like
    // what was expected, and a flare is thrown aside too suddenly for that.
    const expected = predict(state.estimate, nearest.seenAt, params.agility);
    const best = contacts.reduce((a, b) => (surprise(expected, b) < surprise(expected, a) ? b : a));
    if (surprise(expected, best) > GATE) return;
    state.estimate = correct(expected, best);
    rocket.lock(best);
  },

  tick({ rocket, world, state, params, draw }) {
    if (!state.estimate) return rocket.coast();
    const { velocity, time, positionVariance } = state.estimate;
    const position = state.estimate.position.addScaled(velocity, world.time - time);
    if (draw.enabled) draw.circle(position, 2 * Math.sqrt(positionVariance));
    const seconds = timeToGo(rocket, { position, velocity });
    if (seconds > 5) return rocket.steerTo(position);

    // The zero-effort miss is how far it would miss by if it asked for nothing more. With lag, the turn
    // that it is in would die away slowly, and that has to be counted, or it corrects twice and weaves.
    const { lag } = rocket.limits;
    const drift = lag > 0 ? lag * (seconds - lag * (1 - Math.exp(-seconds / lag))) : 0;
    const miss = position
      .sub(rocket.position)
      .addScaled(velocity.scale(params.lead).sub(rocket.velocity), seconds)
      .addScaled(rocket.acceleration, -drift);
    const sideways = miss.dot(rocket.position.directionTo(position).perp());
    rocket.turn((params.gain * sideways) / Math.max(seconds * seconds, 1e-4));
    if (draw.enabled) draw.plot("zero-effort miss", sideways);
  },
});
