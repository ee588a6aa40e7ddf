// Blasts rockets down. The first of each salvo goes for an incoming rocket, and the rest for the enemy.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    fuse: { default: 15, min: 0, max: 60, step: 5 },
    salvo: { default: 1, min: 1, max: 4, step: 1 },
    reach: { default: 900, min: 0, max: 2000, step: 50 },
  },
  airframe: ({ fuse, salvo }) => ({ speed: 1000, fuse, salvo, fuseOn: "rocket", lifetime: 5 }),
  tick({ rocket, params }) {
    const threat = rocket.salvo.index === 0 ? rocket.nearest({ kind: "rocket", range: params.reach }) : undefined;
    rocket.steerTo((threat ?? rocket.nearest())?.position ?? rocket.aim);
  },
});
