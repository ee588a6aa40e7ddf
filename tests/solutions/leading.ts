import { defineGuidance, intercept } from "rocketthink/sdk";

export default defineGuidance({
  tick({ rocket }) {
    const target = rocket.nearest();
    if (target) rocket.steerTo(intercept(rocket.position, rocket.speed, target)?.point ?? target.position);
  },
});
