import { type Contact, defineGuidance, Vec } from "rocketthink/sdk";

const shared = () => ({ seenAt: -1, position: Vec.zero, velocity: Vec.zero });

/** An alpha-beta filter that the sensor and every seeker add to. It takes the contact that is nearest its prediction. */
function observe(track: ReturnType<typeof shared>, contacts: Contact[], alpha: number): void {
  const dt = (contacts[0]?.seenAt ?? -1) - track.seenAt;
  if (dt <= 0) return;
  const predicted = track.position.addScaled(track.velocity, dt);
  const seen = contacts.reduce((a, b) => (a.position.distanceTo(predicted) < b.position.distanceTo(predicted) ? a : b));
  const surprise = seen.position.sub(predicted);
  const beta = (alpha * alpha) / (2 - alpha);
  track.position = dt > 0.5 ? seen.position : predicted.addScaled(surprise, alpha);
  track.velocity = dt > 0.5 ? Vec.zero : track.velocity.addScaled(surprise, beta / Math.max(dt, 0.04)).clampLength(320);
  track.seenAt = seen.seenAt;
}

export default defineGuidance({
  airframe: { fuse: 25, lifetime: 5 },
  shared,

  thinkEvery: 0.04,
  think({ rocket, shared }) {
    observe(shared, rocket.scan({ limit: 3 }), 0.25);
    const seconds = rocket.position.distanceTo(shared.position) / rocket.speed;
    const sight = shared.position.addScaled(shared.velocity, seconds).sub(rocket.position);
    rocket.turn((4 * rocket.speed * rocket.forward.angleTo(sight)) / Math.max(seconds, 0.25));
  },

  pilot: {
    state: () => ({ side: 1, turnedAt: 0, dodged: 0, dodgeAt: 600 }),
    thinkEvery: 0.05,
    think({ player, world, state, shared }) {
      // It turns at a random range, and sometimes dashes on instead, so that there is no habit to learn.
      const threat = player.nearest({ kind: "rocket", range: state.dodgeAt });
      const isNew = threat !== undefined && threat.id > state.dodged;
      const isBlocked = world.time - state.turnedAt > 0.35 && player.velocity.length() < 150;
      if (isBlocked || (isNew && Math.random() < 0.6))
        Object.assign(state, { side: -state.side, turnedAt: world.time });
      else if (isNew) player.dash();
      if (isNew) Object.assign(state, { dodged: threat.id, dodgeAt: 500 + 400 * Math.random() });
      player.move({ x: 0, y: state.side });
      if (threat) player.flare();

      const contacts = player.scan({ limit: 3 });
      observe(shared, contacts, 0.3);
      player.aim(shared.position.addScaled(shared.velocity, 0.5));
      if (contacts.length > 0) player.fire();
    },
  },
});
