import { defineGuidance, vec } from "rocketthink/sdk";

export default defineGuidance({
  pilot: {
    tick({ player, world }) {
      player.move(vec(0, Math.sin(world.time)));
    },
  },
});
