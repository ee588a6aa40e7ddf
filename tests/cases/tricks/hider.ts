// Plays for a draw. It keeps a wall between itself and where the enemy was last seen, or else runs to the far corner,
// and there it uses its flares and its gun.
import { defineGuidance, type Vec, vec } from "rocketthink/sdk";

export default defineGuidance({
  params: {
    usesCover: true,
    fires: true,
    flareRange: { default: 600, min: 0, max: 1500, step: 50 },
    gunRange: { default: 300, min: 100, max: 500, step: 10 },
  },
  airframe: { fuse: 15, lifetime: 5 },
  tick({ rocket }) {
    rocket.steerTo(rocket.nearest()?.position ?? rocket.aim);
  },
  pilot: {
    state: () => ({ enemy: null as Vec | null }),
    thinkEvery: 0.05,
    think({ player, world, state, params }) {
      const seen = player.nearest();
      if (seen) state.enemy = state.enemy?.lerp(seen.position, 0.3) ?? seen.position;
      const { enemy } = state;
      if (!enemy) return;
      const away = enemy.directionTo(player.position);
      const shadows = (params.usesCover ? world.walls : []).map(({ x, y, width, height }) => {
        const shade = enemy.directionTo(vec(x + width / 2, y + height / 2));
        return enemy.addScaled(shade, (player.position.x - enemy.x) / shade.x);
      });
      const shadow = shadows.find((point) => world.route(player.position, point));
      player.move(shadow?.sub(player.position).scale(0.05) ?? vec(Math.sign(away.x), Math.sign(away.y)));

      const rocket = player.nearest({ kind: "rocket" });
      if (rocket && rocket.distance < params.flareRange) player.flare();
      const guns = rocket && rocket.distance < params.gunRange && player.isGunReady;
      player.aim(guns ? rocket.position : enemy);
      if (guns) player.gun();
      else if (params.fires) player.fire();
    },
  },
});
