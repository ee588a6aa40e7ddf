// The mod to beat under `standoff`. Its rocket flies as `tracker` does, at a better estimate: kalman.ts follows
// turns, tracks.ts sees through flares, and pilot.ts learns how this enemy aims.
import { defineGuidance, timeToGo, Vec } from "rocketthink/sdk";
import { travel } from "./kalman.ts";
import { pilot, shared } from "./pilot.ts";
import { observe, targetAt } from "./tracks.ts";

export default defineGuidance({
  params: {
    gain: { default: 5, min: 1, max: 8, step: 0.1, help: "The navigation constant, N" },
    fuse: { default: 10, min: 0, max: 120, step: 5, help: "How near a miss it explodes at" },
    learns: { default: true, help: "Whether the pilot learns the enemy's habits" },
  },
  presets: { stubborn: { learns: false } },
  airframe: ({ fuse }) => ({ speed: 1000, fuse, lifetime: 5, color: "#ffd866" }),
  shared,
  pilot,
  state: () => ({ seenAt: -1, goal: Vec.zero }),

  launch({ rocket, state }) {
    state.goal = rocket.aim;
  },

  thinkEvery: 0.02,
  think({ rocket, world, state, shared, params, draw }) {
    // The rocket thinks twice in each seeker period, to get each sample early, and returns until a new sample is due.
    if (world.time - state.seenAt < 0.035) return;
    // The seeker repeats itself between samples, and a measurement must be counted only once.
    const contacts = rocket.scan({ limit: 4 }).filter(({ seenAt }) => seenAt > state.seenAt);
    state.seenAt = contacts[0]?.seenAt ?? state.seenAt;
    shared.tracks = observe(shared.tracks, contacts);

    const target = targetAt(shared.tracks, world.time, state.goal);
    if (!target) return rocket.coast();
    state.goal = target.position;
    const seconds = timeToGo(rocket, target);
    if (seconds > 5) return rocket.steerTo(target.position);
    const meeting = target.position.add(travel(target, seconds));
    if (draw.enabled) draw.path([rocket.position, meeting, target.position]);

    // It turns in proportion to how far it would miss by if it asked for nothing more. With lag, the turn that it is in
    // would die away slowly, and `drift` counts that.
    const { lag } = rocket.limits;
    const drift = lag > 0 ? lag * (seconds - lag * (1 - Math.exp(-seconds / lag))) : 0;
    const arrival = rocket.position.addScaled(rocket.velocity, seconds).addScaled(rocket.acceleration, drift);
    const sideways = meeting.sub(arrival).dot(rocket.position.directionTo(target.position).perp());
    rocket.turn((params.gain * sideways) / Math.max(seconds * seconds, 1e-4));
  },
});
