// Measures the target's rate of turn, and flies straight to where its circle will have taken it.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  state: () => ({ velocity: null }),
  tick({ rocket, world, state }) {
    const target = rocket.nearest();
    if (!target) return;
    const rate = state.velocity ? state.velocity.angleTo(target.velocity) / world.dt : 0;
    state.velocity = target.velocity;
    if (rate === 0) return;
    const spoke = target.velocity.perp().scale(-1 / rate);
    let aim = target.position;
    for (let round = 0; round < 8; round++)
      aim = target.position.sub(spoke).add(spoke.rotate((rate * rocket.position.distanceTo(aim)) / rocket.speed));
    rocket.steerTo(aim);
  },
});
