// The first rocket sets a time that the last can meet, and each spends what it has to spare on a detour.
import { defineGuidance, intercept } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 700 },
  shared: () => ({ arrival: 0 }),
  tick({ rocket, world, shared }) {
    const target = rocket.nearest();
    const { point, time } = intercept(rocket.position, rocket.speed, target);
    shared.arrival ||= world.time + 2.1 + time - 0.1;
    const spare = Math.max(0, shared.arrival - world.time - time);
    rocket.steerAlong(
      point.sub(rocket.position).rotate(target.distance < 300 ? 0 : Math.min(1.75, 3 * Math.sqrt(spare))),
    );
  },
});
