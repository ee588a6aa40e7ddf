import { steerAt } from "filtering";
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  tick({ rocket, world }) {
    const seen = rocket.nearest();
    if (!seen) return;
    const { velocity } = seen;
    steerAt(rocket, { position: seen.position.addScaled(velocity, world.time - seen.seenAt), velocity }, 8);
  },
});
