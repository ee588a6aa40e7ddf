// The exact intercept. If the target holds its course, there is one point where the two can meet, and
// the straight line to it is the quickest way there. A target that turns moves that point a long way.
import { defineGuidance, intercept, toRadians } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    speed: { default: 1000, min: 300, max: 1500, step: 10, help: "Faster arrives sooner and turns wider" },
    fuse: { default: 0, min: 0, max: 120, step: 5, help: "How near a miss it explodes at" },
  },
  presets: { standoff: { speed: 1000, fuse: 15 } },
  airframe: ({ speed, fuse }) => ({ speed, fuse, color: "#8be28b" }),

  tick({ rocket, draw }) {
    const [target] = rocket.scan({ halfAngle: toRadians(75), limit: 1 });
    rocket.lock(target);
    if (!target) return rocket.coast();

    // There is no meeting with a target that is faster and leaving. Then all that is left is to chase.
    const meeting = intercept(rocket.position, rocket.speed, target);
    const aim = meeting?.point ?? target.position;
    rocket.steerTo(aim);

    if (draw.enabled) {
      draw.path([rocket.position, aim, target.position]);
      draw.circle(aim, target.radius);
      draw.plot("seconds to go", meeting?.time ?? 0);
    }
  },
});
