// A chasing rocket, and a pilot that runs from end to end and guns every rocket that it can.
import { defineGuidance, vec } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    gunRange: { default: 300, min: 100, max: 500, step: 10 },
    pace: { default: 1, min: 0, max: 1, step: 0.05 },
  },
  airframe: { fuse: 15, lifetime: 5 },
  tick({ rocket }) {
    rocket.steerTo(rocket.nearest()?.position ?? rocket.aim);
  },
  pilot: {
    thinkEvery: 0.02,
    think({ player, world, params }) {
      player.move(vec(0, Math.floor(world.time / 4) % 2 ? params.pace : -params.pace));
      player.flare();
      const rocket = player.isGunReady ? player.nearest({ kind: "rocket", range: params.gunRange }) : undefined;
      const target = rocket ?? player.nearest();
      if (!target) return;
      player.aim(target.position);
      if (rocket) player.gun();
      else player.fire();
    },
  },
});
