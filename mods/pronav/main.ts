// Proportional navigation. Two things whose bearing does not change are going to collide, so push
// sideways in proportion to how fast the line of sight turns. It never guesses where the target will be.
import { closingSpeed, defineGuidance, sightRate, toRadians, Vec } from "rocketthink/sdk";

const SPEED = 620;

export default defineGuidance({
  airframe: { speed: SPEED, color: "#b392f0" },
  params: {
    gain: { default: 4, min: 1, max: 8, step: 0.1, help: "The navigation constant, N. From 3 to 5 is usual" },
    law: { default: "augmented", choices: ["true", "augmented"], help: "Augmented also answers the target's own turn" },
  },
  presets: { true: { law: "true" } },
  state: () => ({ target: null as number | null, lastVelocity: Vec.zero }),

  thinkEvery: 0.1,
  think({ rocket, world, state }) {
    if (world.find(state.target)) return;
    const [target] = rocket.scan({ halfAngle: toRadians(80), limit: 1 });
    state.target = target?.id ?? null;
    state.lastVelocity = target?.velocity ?? Vec.zero;
  },

  tick({ rocket, world, state, params, elapsed, draw }) {
    const target = world.find(state.target);
    rocket.lock(target);
    if (!target) return rocket.coast();
    const targetAccel = target.velocity.sub(state.lastVelocity).scale(1 / (elapsed || world.dt));
    state.lastVelocity = target.velocity;

    // The law only keeps a collision course. After a miss, it has to be brought round first.
    const closing = closingSpeed(rocket, target);
    if (closing < SPEED / 4) return rocket.steerTo(target.position);

    // True PN pushes square to the line of sight. Augmented PN adds N / 2 of the target's push that way.
    const across = rocket.position.directionTo(target.position).perp();
    const rate = sightRate(rocket, target);
    const push = params.gain * (closing * rate + (params.law === "augmented" ? targetAccel.dot(across) / 2 : 0));
    // That push is not square to the rocket's path, so it would bleed speed without some throttle.
    rocket.accelerate(across.scale(push).addScaled(rocket.forward, 4 * (SPEED - rocket.speed)));

    if (draw.enabled) {
      draw.line(rocket.position, target.position);
      draw.plot("sight rate", rate);
    }
  },
});
