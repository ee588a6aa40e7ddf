// A pilot that predicts each rocket, and turns back at the one moment that works. Sooner, and the rocket has
// time to follow. Later, and the player is still inside the blast. It uses no dash, flare or gun, and
// its rocket is the same as `sparring`'s.
import { closestApproach, defineGuidance, type Vec, vec } from "rocketthink/sdk";
import { along, fit, type Line } from "./line.ts";

const ROCKETS = { kind: "rocket", limit: 3 } as const;
/** A rocket that will pass farther off than this is no danger, however it steers. */
const SAFE_MISS = 400;

export default defineGuidance({
  params: {
    warning: {
      default: 0.5,
      min: 0.1,
      max: 1.5,
      step: 0.01,
      help: "How many seconds before a rocket arrives it turns",
    },
  },
  airframe: { fuse: 30, lifetime: 5, color: "#79c0ff" },

  tick({ rocket }) {
    rocket.steerTo(rocket.nearest()?.position ?? rocket.aim);
  },

  pilot: {
    state: () => ({ lines: [] as Line[], dodged: 0, side: 1, turnedAt: 0, goal: null as Vec | null }),
    thinkEvery: 0.05,

    think({ player, world, state, params, draw }) {
      const lineOf = (id: number) => state.lines.find((line) => line.id === id);
      state.lines = player.scan(ROCKETS).map((rocket) => fit(lineOf(rocket.id), rocket));
      const threat = state.lines.find((line) => {
        // Ids only grow, so each rocket is dodged once.
        if (line.count < 3 || line.id <= state.dodged) return false;
        const rocket = along(line, world.time);
        const { time, distance } = closestApproach(rocket, player);
        draw.line(rocket.position, rocket.position.addScaled(rocket.velocity, time));
        return time > 0 && time < params.warning && distance < SAFE_MISS;
      });

      // Turning twice in quick succession would undo the first turn.
      const mayTurn = world.time - state.turnedAt > 0.35;
      if (mayTurn && (threat || player.velocity.length() < 150))
        [state.side, state.turnedAt] = [-state.side, world.time];
      if (threat) state.dodged = threat.id;

      const enemy = player.nearest();
      if (enemy) {
        state.goal = state.goal?.lerp(enemy.position, 0.4) ?? enemy.position;
        player.aim(state.goal);
        player.fire();
      }
      const danger = enemy ? state.goal : state.lines[0]?.position;
      if (danger) return player.move(player.position.directionTo(danger).perp().scale(state.side));

      // With nothing in sight it goes to where the enemy was last seen, and then from place to place.
      const waypoint =
        state.goal && state.goal.distanceTo(player.position) > 60 && world.route(player.position, state.goal);
      if (waypoint) player.move(waypoint.sub(player.position));
      else state.goal = player.position.add(vec(2000 * Math.random() - 1000, 2000 * Math.random() - 1000));
    },
  },
});
