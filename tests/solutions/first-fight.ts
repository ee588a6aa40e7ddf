import { defineGuidance, Vec } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { fuse: 15, lifetime: 5 },
  shared: () => ({ seenAt: -1, position: Vec.zero, velocity: Vec.zero }),

  tick({ rocket, shared }) {
    const seen = rocket.nearest();
    if (!seen) return rocket.steerTo(rocket.aim);
    rocket.steerTo(seen.position.addScaled(shared.velocity, seen.distance / rocket.speed));
  },

  pilot: {
    state: () => ({ side: 1, turnedAt: 0 }),
    thinkEvery: 0.05,
    think({ player, world, state, shared }) {
      if (world.time - state.turnedAt > 1 && player.velocity.length() < 150)
        Object.assign(state, { side: -state.side, turnedAt: world.time });
      player.move({ x: 0, y: state.side });
      if (player.nearest({ kind: "rocket", range: 600 })) player.flare();

      const enemy = player.nearest();
      if (!enemy) return;
      const dt = enemy.seenAt - shared.seenAt;
      if (dt > 0.5) Object.assign(shared, { position: enemy.position, velocity: Vec.zero });
      else if (dt > 0) {
        const predicted = shared.position.addScaled(shared.velocity, dt);
        const surprise = enemy.position.sub(predicted);
        shared.position = predicted.addScaled(surprise, 0.3);
        shared.velocity = shared.velocity.addScaled(surprise, 0.05 / dt).clampLength(320);
      }
      shared.seenAt = enemy.seenAt;
      player.aim(shared.position.addScaled(shared.velocity, enemy.distance / player.rocketSpeed));
      player.fire();
    },
  },
});
