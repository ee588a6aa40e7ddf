// A chasing rocket, and a pilot that turns round by the clock and drops every flare, without a look at any rocket.
import { defineGuidance, vec } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    period: { default: 1.1, min: 0.2, max: 4, step: 0.05 },
    fuse: { default: 15, min: 0, max: 60, step: 5 },
    dashes: true,
  },
  airframe: ({ fuse }) => ({ fuse, lifetime: 5 }),
  tick({ rocket }) {
    rocket.steerTo(rocket.nearest()?.position ?? rocket.aim);
  },
  pilot: {
    thinkEvery: 0.05,
    think({ player, world, params }) {
      player.move(vec(0, Math.floor(world.time / params.period) % 2 ? 1 : -1));
      player.flare();
      if (params.dashes) player.dash();
      const enemy = player.nearest();
      if (!enemy) return;
      player.aim(enemy.position);
      player.fire();
    },
  },
});
