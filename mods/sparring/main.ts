// A plain pilot. It runs across the enemy's line of fire, turns round now and then, fires at where the enemy
// is, and drops a flare when a rocket comes near. It never leads a shot, dodges, dashes or uses its gun.
import { defineGuidance, type Vec, vec } from "rocketthink/sdk";

const FLARE_RANGE = { kind: "rocket", range: 600 } as const;

export default defineGuidance({
  // Longer runs would go from wall to wall, and the player's position would then give away their next direction.
  params: { patience: { default: 1.4, min: 0.2, max: 8, step: 0.1, help: "About how many seconds it runs one way" } },
  airframe: { fuse: 15, lifetime: 5, color: "#e6e6e6" },

  tick({ rocket }) {
    rocket.steerTo(rocket.nearest()?.position ?? rocket.aim);
  },

  pilot: {
    state: () => ({ side: 1, turnedAt: 0, runSeconds: 0, target: null as Vec | null, goal: null as Vec | null }),
    thinkEvery: 0.1,

    think({ player, world, state, params }) {
      if (player.nearest(FLARE_RANGE)) player.flare();

      const enemy = player.nearest();
      if (!enemy) {
        // It goes to where the enemy was last seen, and then from place to place, until it finds someone.
        state.target = null;
        const { goal } = state;
        const waypoint = goal && goal.distanceTo(player.position) > 60 && world.route(player.position, goal);
        if (waypoint) player.move(waypoint.sub(player.position));
        else state.goal = player.position.add(vec(2000 * Math.random() - 1000, 2000 * Math.random() - 1000));
        return;
      }

      // A sensor is noisy, so it aims between this measurement and the earlier ones.
      state.goal = enemy.position;
      state.target = state.target?.lerp(enemy.position, 0.6) ?? enemy.position;
      player.aim(state.target);
      player.fire();

      // Under `standoff` it takes a second to turn round, and until then a low speed does not mean a wall.
      const seconds = world.time - state.turnedAt;
      const isBlocked = seconds > 1 && player.velocity.length() < 150;
      if (isBlocked || seconds >= state.runSeconds) {
        state.side = -state.side;
        state.turnedAt = world.time;
        state.runSeconds = params.patience * (0.5 + Math.random());
      }
      player.move(player.position.directionTo(state.target).perp().scale(state.side));
    },
  },
});
