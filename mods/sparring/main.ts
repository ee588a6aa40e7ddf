// A plain pilot. It strafes, turns round at random, and fires at whoever it sees. It never looks at a rocket,
// so it does not dodge, flare or use its gun.
import { defineGuidance, type Vec, vec } from "rocketthink/sdk";

export default defineGuidance({
  params: { patience: { default: 1.5, min: 0.2, max: 5, step: 0.1, help: "About how long it runs one way" } },
  airframe: { speed: 600, lifetime: 5, color: "#e6e6e6" },

  tick({ rocket }) {
    rocket.steerTo(rocket.nearest()?.position ?? rocket.aim);
  },

  pilot: {
    state: () => ({ side: 1, turnAt: 0, lastSeen: null as Vec | null }),
    thinkEvery: 0.1,

    think({ player, world, state, params }) {
      const enemy = player.nearest();
      state.lastSeen = enemy?.position ?? state.lastSeen;
      const { x = 0, y = 0, width = 0, height = 0 } = world.bounds ?? {};
      const target = state.lastSeen ?? vec(x + width / 2, y + height / 2);
      const across = player.position.directionTo(target).perp();

      const isBlocked = player.raycast(player.position, player.position.addScaled(across, 60 * state.side));
      if (isBlocked || world.time >= state.turnAt) {
        state.side = -state.side;
        state.turnAt = world.time + params.patience * (0.5 + Math.random());
      }
      // With nobody in sight it goes to look for them, if there is a way.
      const waypoint = enemy ? undefined : world.route(player.position, target);
      player.move(waypoint?.sub(player.position) ?? across.scale(state.side));

      player.aim(target);
      if (enemy) player.fire();
    },
  },
});
