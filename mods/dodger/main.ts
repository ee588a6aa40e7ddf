// A pilot that predicts where each rocket will cross its path. A rocket that is aimed at the player passes behind them,
// so from those it runs on. One that is aimed ahead calls for a turn, at the one moment that works: sooner, and the
// rocket has time to follow; later, and the player has hardly slowed. Its rocket is the same as `sparring`'s.
import { closestApproach, defineGuidance, Vec, vec } from "rocketthink/sdk";
import { along, fit, type Line } from "./line.ts";

const ROCKETS = { kind: "rocket", limit: 3 } as const;
/** Rockets that are aimed this many units ahead of the player are taken to be leading them. */
const LEADING = 40;
/** It dashes from a rocket that will pass this near, this soon. */
const DANGER = { distance: 60, seconds: 0.25 };

export default defineGuidance({
  params: {
    warning: {
      default: 0.7,
      min: 0.1,
      max: 1.5,
      step: 0.01,
      help: "How many seconds before a rocket arrives it turns",
    },
  },
  airframe: { fuse: 15, lifetime: 5, color: "#79c0ff" },

  tick({ rocket }) {
    rocket.steerTo(rocket.nearest()?.position ?? rocket.aim);
  },

  pilot: {
    state: () => ({ lines: [] as Line[], dodged: 0, lead: 0, side: 1, turnedAt: 0, goal: null as Vec | null }),
    thinkEvery: 0.05,

    think({ player, world, state, params, draw }) {
      const { position, velocity } = player;
      const turnRound = () => Object.assign(state, { side: -state.side, turnedAt: world.time });
      const lineOf = (id: number) => state.lines.find((line) => line.id === id);
      state.lines = player.scan(ROCKETS).map((rocket) => fit(lineOf(rocket.id), rocket));

      for (const line of state.lines.filter(({ count }) => count >= 3)) {
        const rocket = along(line, world.time);
        const { time } = closestApproach(rocket, { position, velocity: Vec.zero });
        if (time <= 0) continue;
        const crossing = rocket.position.addScaled(rocket.velocity, time);
        draw.line(rocket.position, crossing);
        if (time < DANGER.seconds && closestApproach(rocket, player).distance < DANGER.distance) player.dash();

        // Ids only grow, so each rocket is dodged once.
        if (time > params.warning || line.id <= state.dodged) continue;
        state.dodged = line.id;
        player.flare();
        // A lead shows only against a steady run. While it keeps turning it slowly forgets, and so looks again.
        const lead = crossing.sub(position).dot(velocity.unit());
        state.lead += world.time - state.turnedAt > 1.3 ? 0.35 * (lead - state.lead) : -0.01 * state.lead;
        if (state.lead > LEADING) turnRound();
      }
      draw.plot("the enemy's lead", state.lead);
      if (world.time - state.turnedAt > 1 && velocity.length() < 150) turnRound();

      const enemy = player.nearest();
      if (enemy) {
        state.goal = state.goal?.lerp(enemy.position, 0.4) ?? enemy.position;
        player.aim(state.goal);
        player.fire();
      }
      const danger = enemy ? state.goal : state.lines[0]?.position;
      if (danger) return player.move(position.directionTo(danger).perp().scale(state.side));

      // With nothing in sight it goes to where the enemy was last seen, and then from place to place.
      const waypoint = state.goal && state.goal.distanceTo(position) > 60 && world.route(position, state.goal);
      if (waypoint) player.move(waypoint.sub(position));
      else state.goal = position.add(vec(2000 * Math.random() - 1000, 2000 * Math.random() - 1000));
    },
  },
});
