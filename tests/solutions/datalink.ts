import { defineGuidance, intercept, sightRate, Vec } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 800, lifetime: 5 },
  shared: () => ({ samples: 0, time: 0, position: Vec.zero, velocity: Vec.zero }),

  tick({ rocket, world, shared: { time, position, velocity } }) {
    const target = { position: position.addScaled(velocity, world.time - time), velocity };
    rocket.turn(3 * rocket.speed * sightRate(rocket, target));
    if (rocket.forward.dot(target.position.sub(rocket.position)) < 0) rocket.detonate();
  },

  pilot: {
    tick({ player, shared }) {
      const seen = player.nearest();
      if (!seen) return;
      player.move({ x: 1, y: (shared.position.y - player.position.y) / 100 });
      if (shared.samples === 0 || seen.seenAt > shared.time) {
        // With these gains, the estimate is the least-squares line through all the samples.
        const [n, dt] = [++shared.samples, seen.seenAt - shared.time];
        const predicted = shared.position.addScaled(shared.velocity, dt);
        const surprise = seen.position.sub(predicted);
        shared.position = predicted.addScaled(surprise, (2 * (2 * n - 1)) / (n * (n + 1)));
        if (n > 1) shared.velocity = shared.velocity.addScaled(surprise, 6 / (n * (n + 1) * dt));
        shared.time = seen.seenAt;
      }
      player.aim(intercept(player.position, player.rocketSpeed, shared)?.point ?? shared.position);
      if (shared.samples > 4) player.fire();
    },
  },
});
