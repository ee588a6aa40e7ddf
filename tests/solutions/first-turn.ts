import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  tick({ rocket }) {
    const target = rocket.nearest();
    if (target) rocket.turn(10_000 * rocket.forward.angleTo(target.direction));
  },
});
