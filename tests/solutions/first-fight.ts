import { defineGuidance, Vec } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { fuse: 15, lifetime: 5 },
  shared: () => ({ seenAt: -1, position: Vec.zero, velocity: Vec.zero }),

  tick({ rocket, shared }) {
    const seen = rocket.nearest();
    if (!seen) return rocket.steerTo(rocket.aim);
    const dt = seen.seenAt - shared.seenAt;
    if (dt > 0.5) [shared.position, shared.velocity] = [seen.position, Vec.zero];
    else if (dt > 0) {
      const predicted = shared.position.addScaled(shared.velocity, dt);
      const surprise = seen.position.sub(predicted);
      shared.position = predicted.addScaled(surprise, 0.5);
      shared.velocity = shared.velocity.addScaled(surprise, 0.15 / dt).clampLength(320);
    }
    shared.seenAt = seen.seenAt;
    rocket.steerTo(shared.position.addScaled(shared.velocity, seen.distance / rocket.speed));
  },

  pilot: {
    state: () => ({ side: 1, turnedAt: 0 }),
    tick({ player, world, state }) {
      const isBlocked = world.time > state.turnedAt + 1 && player.velocity.length() < 150;
      if (isBlocked) [state.side, state.turnedAt] = [-state.side, world.time];
      player.move({ x: 0, y: state.side });
      if (player.nearest({ kind: "rocket", range: 600 })) player.flare();

      const enemy = player.nearest();
      if (!enemy) return;
      player.aim(enemy.position);
      player.fire();
    },
  },
});
