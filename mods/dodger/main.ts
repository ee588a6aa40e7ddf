// A pilot that predicts where and when each rocket will cross its path. Rockets that chase pass behind a runner, so
// from those it runs on. If this enemy's rockets cross ahead of it, it turns back from each, at the one moment that
// works: sooner, and the rocket has time to follow; later, and the player has hardly slowed. It also flares, and dashes
// from a rocket that will still hit. Its own rocket is the same as `sparring`'s.
import { closestApproach, defineGuidance, Vec, vec } from "rocketthink/sdk";
import { along, fit, type Line } from "./line.ts";

const ROCKETS = { kind: "rocket", limit: 3 } as const;
/** A line through fewer measurements than this may point anywhere. */
const SETTLED = 8;
/** After so many seconds without a turn, a rocket that leads has had time to show it. */
const STEADY_SECONDS = 1.3;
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

      for (const line of state.lines.filter(({ count }) => count >= SETTLED)) {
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
        // `state.lead` is a running average of how far ahead the crossings are. Turning hides the answer, so the average
        // then sinks, until the pilot runs on and measures again.
        const isSteady = world.time - state.turnedAt > STEADY_SECONDS && velocity.length() > 280;
        state.lead += isSteady ? 0.35 * (crossing.sub(position).dot(velocity.unit()) - state.lead) : -1;
        if (state.lead > 0) turnRound();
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
