// Leads the target's mirror image in the ceiling.
import { defineGuidance, intercept, vec } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { onWall: "bounce" },
  tick({ rocket, world }) {
    const target = rocket.nearest({ blockedBy: "nothing" });
    if (!target) return;
    const { position, velocity } = target;
    const image = {
      position: vec(position.x, 2 * world.bounds.y - position.y),
      velocity: vec(velocity.x, -velocity.y),
    };
    rocket.steerTo(intercept(rocket.position, rocket.speed, rocket.bounces > 0 ? target : image).point);
  },
});
