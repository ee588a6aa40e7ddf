// Multiple hypothesis tracking: each hypothesis is one choice of contact in every sample, and the likeliest few are kept.
import { correct, detonateIfPassing, firstEstimate, predict, steerAt } from "filtering";
import { defineGuidance } from "rocketthink/sdk";

const KEPT = 8;

export default defineGuidance({
  airframe: { lifetime: 5 },
  state: () => ({ hypotheses: [] }),
  tick({ rocket, world, state }) {
    const contacts = rocket.scan();
    const seenAt = contacts[0]?.seenAt;
    if (state.hypotheses.length === 0)
      state.hypotheses = contacts.map((seen) => ({ ...firstEstimate(seen), score: 0 }));
    else if (seenAt > state.hypotheses[0].time) {
      const branches = state.hypotheses.flatMap((old) =>
        contacts.map((seen) => {
          const next = correct(predict(old, seenAt), seen);
          return { ...next, score: old.score + Math.max(next.fit, -60) };
        }),
      );
      state.hypotheses = branches.sort((a, b) => b.score - a.score).slice(0, KEPT);
    }
    if (state.hypotheses.length === 0) return;
    const target = predict(state.hypotheses[0], world.time);
    steerAt(rocket, target);
    detonateIfPassing(rocket, target);
  },
});
