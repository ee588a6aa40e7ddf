// Finds each corner's distance from the target once, and then flies at the corner that is best after the turn to it.
import { defineGuidance, vec } from "rocketthink/sdk";

const BERTH = 22;
const CLEARANCE = { radius: 6 };

export default defineGuidance({
  state: () => ({ points: [] }),
  launch({ rocket, world, state }) {
    const corners = world.walls.flatMap(({ x, y, width, height }) =>
      [x - BERTH, x + width + BERTH].flatMap((across) => [vec(across, y - BERTH), vec(across, y + height + BERTH)]),
    );
    const open = corners.map((at) => ({ at, cost: Number.POSITIVE_INFINITY }));
    open.push({ at: rocket.nearest({ blockedBy: "nothing" }).position, cost: 0 });
    while (open.length > 0) {
      const best = open.sort((a, b) => a.cost - b.cost).shift();
      state.points.push(best);
      for (const other of open)
        if (!world.raycast(best.at, other.at, CLEARANCE))
          other.cost = Math.min(other.cost, best.cost + best.at.distanceTo(other.at));
    }
  },
  thinkEvery: 0.02,
  think({ rocket, world, state }) {
    const { position, forward } = rocket;
    const lengthBy = ({ at, cost }) => cost + position.distanceTo(at) + 20 * forward.angleTo(at.sub(position)) ** 2;
    const next = state.points
      .toSorted((a, b) => lengthBy(a) - lengthBy(b))
      .find(({ at }) => !world.raycast(position, at, CLEARANCE));
    if (next) rocket.steerTo(next.at);
  },
});
