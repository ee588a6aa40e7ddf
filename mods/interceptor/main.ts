// A rocket that hunts rockets. Hitting one point with another is hopeless, so it carries a fuse and
// only has to pass near: the blast does the rest.
import { closestApproach, defineGuidance, intercept, timeToGo, toRadians } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 800, lifetime: 3, fuse: 90, fuseOn: "rocket", color: "#6cb6ff" },

  thinkEvery: 0.02,
  think({ rocket, world, draw }) {
    // Of the rockets ahead, take the one that will reach our owner soonest.
    const ward = world.find(rocket.owner) ?? rocket;
    const incoming = rocket.scan({ kind: "rocket", halfAngle: toRadians(90), limit: 6 });
    const dangers = incoming.map((enemy) => ({ enemy, seconds: Math.min(timeToGo(enemy, ward), 99) }));
    const threat = dangers.sort((a, b) => a.seconds - b.seconds)[0]?.enemy;

    // With the sky clear, it may as well go for whoever is in front.
    const target = threat ?? rocket.scan({ halfAngle: toRadians(20), limit: 1 })[0];
    rocket.lock(target);
    if (!target) return rocket.coast();
    const aim = intercept(rocket.position, rocket.speed, target)?.point ?? target.position;
    rocket.steerTo(aim);

    if (draw.enabled) {
      draw.line(rocket.position, aim);
      draw.circle(aim, 90);
      draw.plot("miss if nothing changes", closestApproach(rocket, target).distance);
    }
  },
});
