// Flies at the first point of the threat's path that it can get within a blast of.
import { defineGuidance } from "rocketthink/sdk";

const BLAST = 118;

export default defineGuidance({
  tick({ rocket }) {
    const threat = rocket.nearest({ kind: "rocket" });
    if (!threat) return;
    if (threat.distance < BLAST) return rocket.detonate();
    const gapAt = (time) =>
      threat.position.addScaled(threat.velocity, time).distanceTo(rocket.position) - BLAST - rocket.speed * time;
    let time = 0;
    while (gapAt(time) > 0 && time < 2) time += 0.01;
    rocket.steerTo(threat.position.addScaled(threat.velocity, time));
  },
});
