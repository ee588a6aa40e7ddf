// Tracks the bot through its flares with a filter that expects sidesteps, and detonates on the estimate.
import { correct, detonateIfPassing, firstEstimate, predict, steerAt } from "filtering";
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    speed: { default: 470, min: 300, max: 1500, step: 10 },
    fuse: { default: 0, min: 0, max: 120, step: 1 },
    agility: { default: 400, min: 50, max: 1500, step: 10 },
    lead: { default: 0.25, min: 0, max: 1.2, step: 0.05 },
    gain: { default: 6.7, min: 1, max: 8, step: 0.1 },
    within: { default: 102, min: 0, max: 140, step: 1 },
  },
  airframe: ({ speed, fuse }) => ({ speed, fuse, lifetime: 5 }),
  state: () => ({ hypotheses: [] }),
  tick({ rocket, world, state, params }) {
    const contacts = rocket.scan();
    const seenAt = contacts[0]?.seenAt;
    if (state.hypotheses.length === 0)
      state.hypotheses = contacts.map((seen) => ({ ...firstEstimate(seen), score: 0 }));
    else if (seenAt > state.hypotheses[0].time) {
      const branches = state.hypotheses.flatMap((old) =>
        contacts.map((seen) => {
          const next = correct(predict(old, seenAt, params.agility ** 2), seen);
          return { ...next, score: old.score + next.fit };
        }),
      );
      state.hypotheses = branches.sort((a, b) => b.score - a.score).slice(0, 3);
    }
    if (state.hypotheses.length === 0) return;
    const target = predict(state.hypotheses[0], world.time);
    steerAt(rocket, { position: target.position, velocity: target.velocity.scale(params.lead) }, params.gain);
    detonateIfPassing(rocket, target, params.within);
  },
});
