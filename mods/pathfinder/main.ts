// Finds its way round walls. A shortest path bends only at corners, so it is enough to search those.
// The search is too much for one tick, so it does what the budget allows and carries on in the next.
import { defineGuidance, intercept } from "rocketthink/sdk";
import { bestCorner, isClear, type Search, searchOneCorner, startSearch } from "./search.ts";

const SPEED = { cornering: 380, attacking: 650 };
/** What steering needs after the search has had its turn. */
const OPS_TO_SPARE = 8000;

export default defineGuidance({
  airframe: { speed: SPEED.cornering, lifetime: 12, color: "#5ce1e6" },
  // Both are plain data, so a search that is half done survives a reload.
  state: () => ({ search: null as Search | null, plan: null as Search | null }),

  thinkEvery: 0.03,
  think({ rocket, world, state, draw }) {
    const [target] = rocket.scan({ blockedBy: "nothing", limit: 1 });
    rocket.lock(target);
    if (!target) return rocket.coast();
    const { position } = rocket;
    const isInSight = isClear(world, position, target.position);

    // The target moves, so a new search begins once the plan is stale. The old plan is flown meanwhile.
    const isStale = !state.plan || state.plan.goal.distanceTo(target.position) > 60;
    if (!isInSight && isStale) state.search ??= startSearch(world, target.position);
    while (state.search) {
      if (!searchOneCorner(world, state.search)) [state.plan, state.search] = [state.search, null];
      if (world.opsLeft < OPS_TO_SPARE) break;
    }

    const corner = isInSight || !state.plan ? undefined : bestCorner(world, state.plan, position);
    const aim = corner?.at ?? intercept(position, rocket.speed, target)?.point ?? target.position;
    // Asking for a velocity, and not just a heading, lets it brake for a turn.
    const direction = position.directionTo(aim);
    const speed = isInSight && direction.dot(rocket.forward) > 0.9 ? SPEED.attacking : SPEED.cornering;
    rocket.accelerate(direction.scale(speed).sub(rocket.velocity).scale(15));

    if (draw.enabled) {
      const route = [position];
      for (let step = corner; step; step = step.next) route.push(step.at);
      draw.path([...route, target.position]);
    }
  },
});
