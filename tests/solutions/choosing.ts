// For each enemy, finds the first moment at which a turn and then a straight line could reach it.
import { defineGuidance } from "rocketthink/sdk";

function pathLength(rocket, point) {
  const radius = rocket.speed ** 2 / rocket.limits.maxAccel;
  const offset = point.sub(rocket.position);
  const [ahead, aside] = [offset.dot(rocket.forward), Math.abs(rocket.forward.cross(offset)) - radius];
  const squared = ahead * ahead + aside * aside - radius * radius;
  if (squared < -20 * radius) return Number.POSITIVE_INFINITY;
  const straight = Math.sqrt(Math.max(0, squared));
  const turn = Math.atan2(ahead, -aside) - Math.atan2(straight, radius);
  return radius * (turn < -0.05 ? turn + 2 * Math.PI : turn) + straight;
}

export default defineGuidance({
  thinkEvery: 0.05,
  think({ rocket }) {
    const enemies = rocket.scan();
    for (let time = 0; time < 3; time += 0.02)
      for (const { position, velocity } of enemies) {
        const point = position.addScaled(velocity, time);
        const reach = rocket.speed * time;
        if (point.distanceTo(rocket.position) <= reach && pathLength(rocket, point) <= reach)
          return rocket.steerTo(point);
      }
  },
});
