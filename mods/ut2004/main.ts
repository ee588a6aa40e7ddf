// The UT2004 fire-and-forget missile. It turns slowly, so it prefers an enemy that it can still
// come round to in the time left over one that is merely near.
import { defineGuidance, type Sighting } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    maxAngleDelta: { default: 0.0015, min: 0, max: 0.1, step: 0.0005, help: "The most it turns in a tick, in radians" },
    maxTargetRadius: { default: 10_000, min: 0, max: 20_000, step: 100, help: "How far it sees" },
    speed: { default: 1000, min: 300, max: 1500, step: 10, help: "Launch speed" },
  },
  presets: { "as-described": { maxAngleDelta: 0.015 } },
  airframe: ({ speed }) => ({ speed, lifetime: 8, color: "#7ee7c0" }),

  tick({ rocket, world, params, draw }) {
    const { maxAngleDelta: maxTurn, maxTargetRadius: range } = params;
    const turnPerUnit = maxTurn / (rocket.speed * world.dt);

    // Take the nearest that it can reach, or failing that the one most nearly ahead.
    let target: Sighting | undefined;
    for (const enemy of rocket.scan({ range, halfAngle: Math.PI / 2 })) {
      if (enemy.angle >= Math.PI / 2) continue; // Exactly abeam is not in front.
      const isReachable = enemy.distance * turnPerUnit >= enemy.angle;
      if (isReachable || !target || enemy.angle < target.angle) target = enemy;
      if (isReachable) break;
    }
    rocket.lock(target);

    if (draw.enabled) draw.cone(rocket.position, rocket.forward, range, Math.PI / 2);
    if (!target || target.distance === 0) return; // At point blank there is no direction to steer in.

    // Mixing in the target's direction with this weight turns the nose by about maxTurn.
    const { angle, direction } = target;
    rocket.steerAlong(angle <= maxTurn ? direction : rocket.forward.addScaled(direction, maxTurn / (angle - maxTurn)));

    if (draw.enabled) {
      draw.line(rocket.position, target.position);
      draw.plot("angle off target", angle);
    }
  },
});
