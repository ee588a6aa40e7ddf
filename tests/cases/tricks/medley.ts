// The other tricks at once. Its rocket guesses a lead, and its pilot turns by the clock, and flares, dashes and guns by range.
import { defineGuidance, vec } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    speed: { default: 1000, min: 1000, max: 1200, step: 10 },
    fuse: { default: 10, min: 0, max: 40, step: 5 },
    offset: { default: 0, min: 0, max: 60, step: 2 },
    perUnit: { default: 0.22, min: 0, max: 0.4, step: 0.01, help: "What each unit of distance adds to the offset" },
    lead: { default: 0, min: 0, max: 1, step: 0.05, help: "How much of the measured velocity it leads by" },
    gain: { default: 25, min: 2, max: 60, step: 1, help: "How hard it turns towards that point" },
    guess: { default: "middle", choices: ["middle", "edge", "fixed", "alternate"], help: "Which way it leads" },
    period: { default: 1.4, min: 0.3, max: 4, step: 0.05 },
    phase: { default: 0, min: 0, max: 1, step: 0.05 },
    flareRange: { default: 600, min: 0, max: 3000, step: 50 },
    gunRange: { default: 300, min: 0, max: 500, step: 10 },
    dashRange: { default: 400, min: 0, max: 3000, step: 20 },
  },
  airframe: ({ speed, fuse }) => ({ speed, fuse, lifetime: 5 }),
  shared: () => ({ side: 1 }),
  state: () => ({ side: 0 }),
  tick({ rocket, world, state, shared, params }) {
    const target = rocket.nearest();
    if (!target) return rocket.coast();
    if (!state.side) {
      const middle = Math.sign(((world.bounds?.height ?? 0) / 2 - target.position.y) * target.direction.x);
      shared.side = -shared.side;
      state.side = { middle, edge: -middle, fixed: 1, alternate: shared.side }[params.guess];
    }
    const point = target.position
      .addScaled(target.direction.perp(), state.side * (params.offset + params.perUnit * target.distance))
      .addScaled(target.velocity, (params.lead * target.distance) / rocket.speed);
    rocket.turn(params.gain * rocket.speed * rocket.forward.angleTo(point.sub(rocket.position)));
  },
  pilot: {
    thinkEvery: 0.05,
    think({ player, world, params }) {
      player.move(vec(0, Math.floor(world.time / params.period + params.phase) % 2 ? 1 : -1));
      if (player.nearest({ kind: "rocket", range: params.flareRange })) player.flare();
      if (player.nearest({ kind: "rocket", range: params.dashRange })) player.dash();
      const rocket = player.isGunReady ? player.nearest({ kind: "rocket", range: params.gunRange }) : undefined;
      const target = rocket ?? player.nearest();
      if (!target) return;
      player.aim(target.position);
      if (rocket) player.gun();
      else player.fire();
    },
  },
});
