// The Quake 3 homing rocket. It neither predicts nor remembers: on each think it looks ahead,
// and leans a little towards the nearest enemy that it can see.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    blend: { default: 0.05, min: 0, max: 2, step: 0.01, help: "How far each think leans towards the target" },
    coneCosine: { default: 0.9, min: -1, max: 1, step: 0.01, help: "Cosine of the widest angle that it looks at" },
    range: { default: 768, min: 0, max: 10_000, step: 1, help: "How far it sees" },
    speed: { default: 600, min: 300, max: 1500, step: 10, help: "Launch speed. A stock rocket flies at 900" },
    thinkEvery: { default: 0.05, min: 0.01, max: 1, step: 0.01, help: "Seconds between thinks" },
  },
  presets: { "as-played": { blend: 0.13 } },
  airframe: ({ speed }) => ({ speed, lifetime: 15, color: "#ffd866" }),
  thinkEvery: ({ thinkEvery }) => thinkEvery,

  think({ rocket, params, draw }) {
    const { range, blend } = params;
    const halfAngle = Math.acos(params.coneCosine);
    // Anyone in the way hides a target, even a teammate.
    const target = rocket.scan({ range, halfAngle, blockedBy: "bodies", limit: 1 })[0];
    rocket.lock(target);

    // With no target it gives no command, so the last one stands.
    if (target) rocket.steerAlong(rocket.forward.addScaled(target.direction, blend));

    if (draw.enabled) {
      draw.cone(rocket.position, rocket.forward, range, halfAngle);
      if (target) {
        draw.line(rocket.position, target.position);
        draw.plot("angle off target", target.angle);
      }
    }
  },
});
