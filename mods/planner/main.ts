// A sampling planner. It knows no guidance law and no map: it varies its plan at random, asks the host where
// each variation would lead, and keeps the best. It flies only the start of a plan before it plans again.
import { defineGuidance, type Mover, type Prediction, Vec, type World } from "rocketthink/sdk";
import { adopt, moveOn, straightPlan, variationsOf } from "./plans.ts";

/** Predicting five ticks at a time is a fifth of the cost, and planning again mends the error. */
const STEP = 0.05;
/** A plan costs its miss distance, and these as well. */
const COST = { perSecond: 40, crash: 600, hidden: 300 };
const NEAR_ENOUGH = 12;

function costOf(prediction: Prediction, goal: Mover, world: World, toBeat: number): number {
  const cost = prediction.miss + prediction.missTime * COST.perSecond;
  if (prediction.miss < NEAR_ENOUGH || cost > toBeat) return cost;
  // A late crash leaves time to find a better plan.
  if (prediction.hitsWall) return cost + COST.hidden + COST.crash / (1 + prediction.time);
  // Being near counts for little on the wrong side of a wall.
  return world.raycast(prediction.position, goal.position) ? cost + COST.hidden : cost;
}

export default defineGuidance({
  params: {
    speed: { default: 500, min: 300, max: 1500, step: 10, help: "Slower turns tighter" },
    samples: { default: 24, min: 2, max: 256, step: 1, help: "How many plans each think tries" },
  },
  airframe: ({ speed }) => ({ speed, lifetime: 8, color: "#f2cc60" }),
  state: () => ({ plan: straightPlan() }),

  thinkEvery: STEP,
  think({ rocket, world, state: { plan }, params, draw, elapsed }) {
    const target = rocket.nearest({ blockedBy: "nothing" });
    rocket.lock(target);
    const goal = target ?? { position: rocket.aim, velocity: Vec.zero };
    const { durations } = plan;
    moveOn(plan, elapsed);

    const variations = variationsOf(plan, params.samples, rocket.limits.maxAccel);
    let least = Number.POSITIVE_INFINITY;
    rocket.predict(variations, { durations, step: STEP, target: goal }).forEach((prediction, index) => {
      const cost = costOf(prediction, goal, world, least);
      if (cost >= least) return;
      least = cost;
      // Once a plan comes near, only what it does until then is worth varying.
      adopt(plan, variations, index, prediction.miss < 5 * NEAR_ENOUGH ? prediction.missTime : prediction.time);
    });
    rocket.turn(plan.turns[0] ?? 0);

    if (draw.enabled) draw.path(rocket.predict(plan.turns, { durations, step: 2 * STEP, path: true })[0]?.path ?? []);
    draw.plot("cost", least);
  },
});
