// A pilot that searches for its dodge, among dozens, against its guesses at each rocket. That fits the budget only
// because its loops begin with "use fast". Like `dodger`, it has `sparring`'s rocket, and uses no dash, flare or gun.
import { defineGuidance, type Vec, vec } from "rocketthink/sdk";
import { correct, scatter } from "./cloud.ts";
import { assess } from "./dodges.ts";
import { newPath, STEP, setPath } from "./path.ts";

interface Threat {
  readonly id: number;
  /** That of its last measurement. */
  readonly step: number;
  readonly cloud: Float64Array;
}

const ROCKETS = { kind: "rocket", limit: 2 } as const;
const BODY = { radius: 16 } as const;
const ROOM = 600;

export default defineGuidance({
  params: {
    particles: { default: 200, min: 5, max: 1000, step: 5, help: "How many guesses it keeps at each rocket" },
    samples: { default: 10, min: 1, max: 32, step: 1, help: "How many of them each dodge is tried against" },
    moments: { default: 6, min: 2, max: 8, step: 1, help: "How many moments it tries for each turn of a dodge" },
  },
  presets: { small: { particles: 20, samples: 1, moments: 3 } },
  airframe: { fuse: 15, lifetime: 5, color: "#7ee787" },

  tick({ rocket }) {
    rocket.steerTo(rocket.nearest()?.position ?? rocket.aim);
  },

  pilot: {
    state: () => ({
      path: newPath(),
      threats: [] as Threat[],
      learnt: new Float64Array(0) as Float64Array,
      side: 1,
      goal: null as Vec | null,
    }),
    thinkEvery: STEP,

    think({ player, world, state, params: { particles, samples, moments } }) {
      const { position, velocity } = player;
      const [{ path }, now] = [state, Math.round(world.time / STEP)];
      setPath(path, now, player);
      const sightings = player.scan(ROCKETS);
      state.learnt = state.threats.find(({ id }) => !sightings.some((seen) => seen.id === id))?.cloud ?? state.learnt;
      state.threats = sightings.map(({ id, seenAt, position: seen, noise }) => {
        const known = state.threats.find((threat) => threat.id === id);
        const [step, error] = [Math.round(seenAt / STEP), Math.max(noise.position, 10)];
        if (!known) return { id, step, cloud: scatter(particles, seen, error, player, state.learnt) };
        return step > known.step
          ? { id, step, cloud: correct(known.cloud, path, known.step, step, seen, error) }
          : known;
      });

      const enemy = player.nearest();
      if (enemy) {
        state.goal = state.goal?.lerp(enemy.position, 0.4) ?? enemy.position;
        player.aim(state.goal);
        player.fire();
      }
      if (state.goal && (enemy || state.threats.length > 0)) {
        // The search is the dear part, so it runs at every other step.
        if (now % 2 === 1) return;
        const across = position.directionTo(state.goal).perp();
        const roomTo = (side: number) =>
          world.raycast(position, position.addScaled(across, side * ROOM), BODY)?.distance ?? ROOM;
        const search = {
          position,
          velocity,
          step: now,
          across,
          ahead: roomTo(1),
          behind: roomTo(-1),
          moments,
          samples,
        };
        const risks = new Float64Array(2 * moments ** 2);
        for (const { cloud, step } of state.threats) assess(risks, cloud, step, path, search);
        if (state.threats.length > 0) state.side = risks.indexOf(Math.min(...risks)) % 2 === 0 ? 1 : -1;
        else if (roomTo(state.side) < 100) state.side = -state.side;
        return player.move(across.scale(state.side));
      }

      // With nothing in sight it goes to where the enemy was last seen, and then from place to place.
      const waypoint = state.goal && state.goal.distanceTo(position) > 60 && world.route(position, state.goal);
      if (waypoint) player.move(waypoint.sub(position));
      else state.goal = position.add(vec(2000 * Math.random() - 1000, 2000 * Math.random() - 1000));
    },
  },
});
