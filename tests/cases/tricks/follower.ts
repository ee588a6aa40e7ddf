// Flies at the crosshair, and never uses its seeker. It may set itself off as it passes the crosshair.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    speed: { default: 1000, min: 1000, max: 1200, step: 10 },
    fuse: { default: 15, min: 0, max: 60, step: 5 },
    salvo: { default: 1, min: 1, max: 4, step: 1 },
    blast: { default: 0, min: 0, max: 60, step: 5 },
  },
  airframe: ({ speed, fuse, salvo }) => ({ speed, fuse, salvo, lifetime: 5 }),
  tick({ rocket, params }) {
    if (rocket.position.distanceTo(rocket.aim) < params.blast) rocket.detonate();
    rocket.steerTo(rocket.aim);
  },
});
