// The rocket follows the crosshair, and never uses its seeker. Its pilot filters the sensor, and holds the crosshair
// where the enemy will be when the oldest rocket arrives.
import { defineGuidance, intercept, type Vec, vec } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    speed: { default: 1000, min: 1000, max: 1200, step: 10 },
    fuse: { default: 15, min: 0, max: 60, step: 5 },
    smoothing: { default: 0.3, min: 0.05, max: 1, step: 0.01 },
    lead: { default: 1, min: 0, max: 1.5, step: 0.05 },
    gain: { default: 4, min: 1, max: 8, step: 0.1 },
  },
  airframe: ({ speed, fuse }) => ({ speed, fuse, lifetime: 5 }),
  tick({ rocket, params }) {
    const sight = rocket.aim.sub(rocket.position);
    const seconds = Math.max(0.1, sight.length() / rocket.speed);
    const miss = sight.addScaled(rocket.acceleration, -rocket.limits.lag * seconds * 0.6).dot(rocket.forward.perp());
    rocket.turn((params.gain * miss) / (seconds * seconds));
  },
  pilot: {
    state: () => ({ side: 1, turnedAt: 0, time: -1, position: null as Vec | null, velocity: vec(0, 0) }),
    thinkEvery: 0.05,
    think({ player, world, state, params }) {
      if (player.nearest({ kind: "rocket", range: 600 })) player.flare();
      const enemies = player.scan();
      const dt = (enemies[0]?.seenAt ?? state.time) - state.time;
      if (dt > 0) {
        const expected = state.position?.addScaled(state.velocity, dt) ?? enemies[0].position;
        const [enemy] = enemies.sort((a, b) => a.position.distanceTo(expected) - b.position.distanceTo(expected));
        const error = enemy.position.sub(expected);
        const alpha = dt > 0.5 ? 1 : params.smoothing;
        state.position = expected.addScaled(error, alpha);
        state.velocity = state.velocity.addScaled(error, (alpha * alpha) / (2 - alpha) / dt).clampLength(320);
        state.time = enemy.seenAt;
      }
      if (!state.position) return;
      const velocity = state.velocity.scale(params.lead);
      const target = { position: state.position.addScaled(velocity, world.time - state.time), velocity };
      const towards = player.position.directionTo(target.position);
      const oldest = world.rockets.find(
        ({ owner, position }) => owner === player.id && target.position.sub(position).dot(towards) > 150,
      );
      player.aim(intercept((oldest ?? player).position, player.rocketSpeed, target)?.point ?? target.position);
      if (enemies.length > 0) player.fire();
      if (world.time > state.turnedAt + 1 && player.velocity.length() < 150) {
        state.side = -state.side;
        state.turnedAt = world.time;
      }
      player.move(towards.perp().scale(state.side));
    },
  },
});
