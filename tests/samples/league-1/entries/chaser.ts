import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  tick({ rocket }) {
    const target = rocket.nearest();
    if (target) rocket.steerTo(target.position);
  },
});
