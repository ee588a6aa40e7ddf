// Proportional navigation in its integrated form, with a pilot like medley's. It leads by three times the angle that
// the bearing has moved since launch, which measures the enemy's motion with no filter.
import { clamp, defineGuidance, type Vec, vec } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 1000, fuse: 10, lifetime: 3 },
  state: () => ({ first: null as Vec | null }),
  tick({ rocket, state }) {
    const target = rocket.nearest();
    if (!target) return rocket.coast();
    state.first ??= target.direction;
    const lead = clamp(3 * state.first.angleTo(target.direction), -0.4, 0.4);
    rocket.turn(15 * rocket.speed * rocket.forward.angleTo(target.direction.rotate(lead)));
  },
  pilot: {
    think({ player, world }) {
      player.move(vec(0, Math.floor(world.time / 1.6) % 2 ? 1 : -1));
      if (player.nearest({ kind: "rocket", range: 600 })) player.flare();
      if (player.nearest({ kind: "rocket", range: 400 })) player.dash();
      const rocket = player.isGunReady ? player.nearest({ kind: "rocket", range: 300 }) : undefined;
      const target = rocket ?? player.nearest();
      if (!target) return;
      player.aim(target.position);
      if (rocket) player.gun();
      else player.fire();
    },
  },
});
