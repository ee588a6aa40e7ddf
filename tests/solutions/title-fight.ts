import { type Contact, defineGuidance, Vec } from "rocketthink/sdk";

const shared = () => ({ seenAt: -1, position: Vec.zero, velocity: Vec.zero, acceleration: Vec.zero });

/** An alpha-beta-gamma filter that the sensor and every seeker add to. It takes the contact that is nearest its prediction. */
function observe(track: ReturnType<typeof shared>, contacts: Contact[], alpha: number): void {
  const dt = (contacts[0]?.seenAt ?? -1) - track.seenAt;
  if (dt <= 0) return;
  const predicted = track.position.addScaled(track.velocity, dt);
  const seen = contacts.reduce((a, b) => (a.position.distanceTo(predicted) < b.position.distanceTo(predicted) ? a : b));
  const surprise = seen.position.sub(predicted);
  const beta = (alpha * alpha) / (2 - alpha);
  track.position = dt > 0.5 ? seen.position : predicted.addScaled(surprise, alpha);
  const velocity = track.velocity.addScaled(track.acceleration, dt).addScaled(surprise, beta / 0.04);
  const acceleration = track.acceleration.addScaled(surprise, (beta * beta) / (2 * alpha) / 0.04 ** 2);
  track.velocity = dt > 0.5 ? Vec.zero : velocity.clampLength(400);
  track.acceleration = dt > 0.5 ? Vec.zero : acceleration.clampLength(700);
  track.seenAt = seen.seenAt;
}

export default defineGuidance({
  airframe: { fuse: 10, lifetime: 5 },
  shared,

  thinkEvery: 0.02,
  think({ rocket, shared }) {
    observe(shared, rocket.scan({ limit: 3 }), 0.46);
    const seconds = rocket.position.distanceTo(shared.position) / rocket.speed;
    const mean = shared.velocity.addScaled(shared.acceleration, seconds / 2).clampLength(320);
    const sight = shared.position.addScaled(mean, seconds).sub(rocket.position);
    rocket.turn((5 * rocket.speed * rocket.forward.angleTo(sight)) / Math.max(seconds, 0.1));
  },

  pilot: {
    state: () => ({ side: 1, turnedAt: 0, dodged: 0, dodgeAt: 600 }),
    thinkEvery: 0.05,
    think({ player, world, state, shared }) {
      // It turns at a random range, and sometimes runs on instead, so that there is no habit to learn.
      const threat = player.nearest({ kind: "rocket", range: state.dodgeAt });
      const isNew = threat !== undefined && threat.id > state.dodged;
      const isBlocked = world.time - state.turnedAt > 1 && player.velocity.length() < 150;
      if (isBlocked || (isNew && Math.random() < 0.65))
        Object.assign(state, { side: -state.side, turnedAt: world.time });
      if (player.nearest({ kind: "rocket", range: 380 })) player.dash();
      if (isNew) Object.assign(state, { dodged: threat.id, dodgeAt: 400 + 250 * Math.random() });
      player.move({ x: 0, y: state.side });
      if (threat) player.flare();

      const contacts = player.scan({ limit: 3 });
      observe(shared, contacts, 0.25);
      const near = player.isGunReady ? player.nearest({ kind: "rocket", range: 340 }) : undefined;
      player.aim(near?.position ?? shared.position.addScaled(shared.velocity, 0.5));
      if (near) player.gun();
      else if (contacts.length > 0) player.fire();
    },
  },
});
