// UT2004's stock seeking rocket, which the fire-and-forget tutorial sets itself against. The player
// chooses the target and the rocket never thinks again about who: only about which way.
import { defineGuidance, type Sighting } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 1350, lifetime: 8, color: "#ff7eb6" },
  // An id, because a contact is a snapshot and would stay where it was seen.
  state: () => ({ target: null as number | null }),

  launch({ rocket, state }) {
    const offCrosshair = (enemy: Sighting) => enemy.position.distanceTo(rocket.aim);
    const [nearest] = rocket.scan({ halfAngle: Math.PI / 2 }).sort((a, b) => offCrosshair(a) - offCrosshair(b));
    state.target = nearest?.id ?? null;
  },

  // A command stands until the next, so the turn is smooth although it is chosen only ten times a second.
  thinkEvery: 0.1,
  think({ rocket, world, state, draw }) {
    const target = world.find(state.target);
    rocket.lock(target);
    if (!target) return rocket.coast();
    const offset = target.position.sub(rocket.position);
    if (offset.x !== 0 || offset.y !== 0) rocket.steerAlong(offset); // At point blank there is no direction.
    draw.line(rocket.position, target.position);
  },
});
