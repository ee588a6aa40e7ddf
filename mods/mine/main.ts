// Fire it at a wall. It sticks, watches, and leaps at the first enemy to come near. If it misses, it
// sticks to the next wall and waits again. The trigger sets it off where it is.
import { defineGuidance, intercept } from "rocketthink/sdk";

const SPEED = 700;

export default defineGuidance({
  airframe: { speed: SPEED, lifetime: 15, fuse: 30, onWall: "stick", color: "#f5d90a" },
  params: { reach: { default: 280, min: 0, max: 800, step: 10, help: "How near an enemy must come for it to leap" } },
  state: () => ({ hasLeapt: false }),

  thinkEvery: 0.02,
  think({ rocket, state, params, draw }) {
    // On its way to the first wall it is unguided and unarmed, so a trigger that is still held does no harm.
    if (!rocket.isStuck && !state.hasLeapt) return;
    if (rocket.trigger) return rocket.detonate();

    // A stuck rocket's hooks go on running, and it faces out of its wall.
    const target = rocket.nearest({ range: rocket.isStuck ? params.reach : 2 * params.reach });
    rocket.lock(target);
    if (rocket.isStuck) draw.circle(rocket.position, params.reach);
    if (!target || target.distance === 0) return rocket.coast();

    const aim = intercept(rocket.position, SPEED * 0.8, target)?.point ?? target.position;
    const direction = rocket.position.directionTo(aim);
    if (rocket.isStuck) {
      rocket.release(direction);
      state.hasLeapt = true;
    }
    // It leaves the wall at the least speed there is, so it asks for a velocity and not just a heading.
    rocket.accelerate(direction.scale(SPEED).sub(rocket.velocity).scale(10));
  },
});
