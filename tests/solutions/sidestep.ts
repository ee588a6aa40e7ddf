import { defineGuidance, timeToGo } from "rocketthink/sdk";

export default defineGuidance({
  pilot: {
    state: () => ({ id: 0, side: 1 }),
    tick({ player, state }) {
      const threat = player.scan({ kind: "rocket" }).find((rocket) => timeToGo(player, rocket) < 0.6);
      if (!threat) return player.move(player.position.scale(-0.05));
      const across = threat.velocity.unit().perp();
      if (state.id !== threat.id)
        Object.assign(state, { id: threat.id, side: across.dot(player.position) > 0 ? 1 : -1 });
      const isLate = timeToGo(player, threat) < 0.3;
      player.move(across.scale(isLate ? -state.side : state.side));
      player.aim(threat.position);
      if (player.isGunReady) {
        if (threat.distance < 240) player.gun();
      } else if (isLate) player.dash();
    },
  },
});
