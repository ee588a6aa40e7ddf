// Turns away until the target is outside the turning circle.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  state: () => ({ isClear: false }),
  tick({ rocket, state }) {
    const target = rocket.nearest();
    if (!target) return;
    const { maxAccel } = rocket.limits;
    const radius = rocket.speed ** 2 / maxAccel;
    const side = Math.sign(rocket.forward.cross(target.direction));
    const centre = rocket.position.addScaled(rocket.forward.perp(), side * radius);
    state.isClear ||= centre.distanceTo(target.position) > radius;
    if (state.isClear) rocket.steerTo(target.position);
    else rocket.turn(-side * maxAccel);
  },
});
