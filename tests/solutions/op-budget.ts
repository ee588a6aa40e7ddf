// A standing command costs nothing, so two or three thinks are enough for a target that holds its course.
import { defineGuidance, intercept } from "rocketthink/sdk";

export default defineGuidance({
  thinkEvery: 0.55,
  think({ rocket }) {
    const target = rocket.nearest({ halfAngle: 1.3 }) ?? rocket.nearest();
    rocket.steerTo(intercept(rocket.position, 600, target).point);
  },
});
