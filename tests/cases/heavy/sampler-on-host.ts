import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 600 },
  params: { n: { default: 32, min: 1, max: 2000, step: 1 }, step: { default: 0.04, min: 0.01, max: 1 } },
  thinkEvery: 0.05,
  think({ rocket, params }) {
    const target = rocket.nearest({ blockedBy: "nothing" });
    if (!target) return;
    const turns = new Float64Array(2 * params.n);
    for (let i = 0; i < turns.length; i++) turns[i] = (Math.random() * 2 - 1) * 2000;
    const predictions = rocket.predict(turns, { durations: [0.36, 0.84], step: params.step, target });
    let [best, turn] = [Infinity, 0];
    for (let i = 0; i < predictions.length; i++) {
      const { miss, missTime, hitsWall } = predictions[i];
      const cost = miss + missTime / 0.04 + (hitsWall ? 500 : 0);
      if (cost < best) [best, turn] = [cost, turns[2 * i]];
    }
    rocket.turn(turn);
  },
});
