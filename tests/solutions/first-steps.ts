import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 1500 },
  pilot: {
    tick({ player, world }) {
      const target = player.nearest({ blockedBy: "nothing" });
      if (!target) return;
      const next = world.route(player.position, target.position);
      if (next) player.move(next.sub(player.position));
      player.dash();
      player.aim(target.position);
      if (!player.raycast(player.position, target.position, { radius: 4 })) player.fire();
    },
  },
});
