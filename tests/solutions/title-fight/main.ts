// Veteran's own attack, with a defence that it lacks: a turn at a random range, and a dash.
import { defineGuidance } from "rocketthink/sdk";
import veteran from "veteran";

const { pilot } = veteran;

export default defineGuidance({
  ...veteran,
  pilot: {
    state: () => ({ ...pilot.state(), run: 1, dodged: 0, dodgeAt: 600, ranAt: 0 }),
    thinkEvery: pilot.thinkEvery,
    think: pilot.think,
    tick({ player, world, state }) {
      const threat = player.nearest({ kind: "rocket", range: state.dodgeAt });
      const isNew = threat !== undefined && threat.id > state.dodged;
      const isBlocked = world.time - state.ranAt > 0.35 && player.velocity.length() < 150;
      if (isBlocked || (isNew && Math.random() < 0.6)) Object.assign(state, { run: -state.run, ranAt: world.time });
      if (isNew) Object.assign(state, { dodged: threat.id, dodgeAt: 500 + 400 * Math.random() });
      player.move({ x: 0, y: state.run });
      if (isNew && state.ranAt < world.time) player.dash();
    },
  },
});
