// A salvo that works as a team. The first rocket writes a plan in `shared`: who is to be hit, and when.
// Each then spends its spare time on a detour, so that all arrive at once and from different sides.
import { defineGuidance, intercept, toRadians } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 620, salvo: 6, fuse: 20, lifetime: 6, color: "#ff9e64" },
  params: {
    slack: { default: 0.1, min: 0, max: 0.4, step: 0.01, help: "Time to spare for detours, as a share of the flight" },
  },
  shared: () => ({ targets: [] as number[], arrival: 0 }),
  state: () => ({ target: null as number | null, arrival: 0 }),

  // A salvo's `launch` hooks run in order, so the others read what the first has just written.
  launch({ rocket, world, state, shared, params }) {
    const { index, size } = rocket.salvo;
    if (index === 0) {
      const enemies = rocket.scan({ range: 1500, halfAngle: toRadians(60), limit: size / 2 });
      const times = enemies.map((enemy) => intercept(rocket.position, rocket.speed, enemy)?.time ?? 0);
      shared.targets = enemies.map(({ id }) => id);
      shared.arrival = world.time + Math.max(0, ...times) * (1 + params.slack);
    }
    // They hunt in pairs, one from each side.
    state.target = shared.targets[Math.floor(index / 2) % shared.targets.length] ?? null;
    state.arrival = shared.arrival;
  },

  thinkEvery: 0.02,
  think({ rocket, world, state, draw }) {
    const target = world.find(state.target) ?? rocket.scan({ halfAngle: toRadians(60), limit: 1 })[0];
    state.target = target?.id ?? null;
    rocket.lock(target);
    const meeting = target && intercept(rocket.position, rocket.speed, target);
    // At point blank there is no direction to steer in.
    if (!meeting || meeting.time === 0) return rocket.coast();

    // Flying at an angle σ off the direct line wastes about σ² / 2 of each second, so σ goes with the
    // root of the time to spare. A larger factor spends it earlier, which gives each pair its own arc.
    const { index } = rocket.salvo;
    const spare = Math.max(0, (state.arrival - world.time) / meeting.time - 1);
    const detour = meeting.time < 0.3 ? 0 : Math.min(Math.sqrt((7 + 5 * Math.floor(index / 2)) * spare), 1.2);
    rocket.steerAlong(meeting.point.sub(rocket.position).rotate(index % 2 ? detour : -detour));

    if (draw.enabled) {
      draw.line(rocket.position, meeting.point);
      draw.plot("seconds to spare", spare * meeting.time);
    }
  },
});
