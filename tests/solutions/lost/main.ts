// Turns once on the spot, then tours the room in a weave, and flies at a filter's estimate once it has seen the target.
import { correct, detonateIfPassing, firstEstimate, predict, steerAt } from "filtering";
import { defineGuidance, vec } from "rocketthink/sdk";

const TOUR = [vec(650, 280), vec(-650, 280), vec(-650, -280), vec(650, -280)];

export default defineGuidance({
  state: () => ({ estimate: null, stop: -1 }),
  tick({ rocket, world, state }) {
    const seen = rocket.nearest();
    if (seen && !state.estimate) state.estimate = firstEstimate(seen);
    if (state.estimate && world.time - state.estimate.time > 2.5) state.estimate = null;
    if (state.estimate) {
      if (seen?.seenAt > state.estimate.time)
        state.estimate = correct(predict(state.estimate, seen.seenAt, 4000), seen);
      const target = predict(state.estimate, world.time);
      const { position, forward } = rocket;
      const side = Math.sign(forward.cross(target.position.sub(position)));
      const isInsideTurn = position.addScaled(forward.perp(), 125 * side).distanceTo(target.position) < 95;
      if (isInsideTurn) rocket.coast();
      else steerAt(rocket, target);
      return detonateIfPassing(rocket, target, 28);
    }
    if (rocket.age < 1.3) return rocket.turn(rocket.limits.maxAccel);
    const offAngle = (stop) => Math.abs(rocket.forward.angleTo(stop.sub(rocket.position)));
    if (state.stop < 0) state.stop = TOUR.indexOf(TOUR.toSorted((a, b) => offAngle(a) - offAngle(b))[0]);
    if (rocket.position.distanceTo(TOUR[state.stop]) < 200) state.stop = (state.stop + 1) % TOUR.length;
    const wanted = TOUR[state.stop].sub(rocket.position).rotate(0.45 * Math.sin(5 * rocket.age));
    rocket.turn(4000 * rocket.forward.angleTo(wanted));
  },
});
