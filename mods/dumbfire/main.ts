// No guidance at all. A rocket's tightest turn has a radius of speed² / maxAccel, so every homing law
// gives up speed in order to steer. This is what they give up, and the score that they have to beat.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 1500, color: "#e6e6e6" },

  // What `launch` draws stays for the whole flight, and nothing here will change.
  launch({ rocket, world, draw }) {
    if (!draw.enabled) return;
    const far = rocket.position.addScaled(rocket.forward, 3000);
    draw.line(rocket.position, world.raycast(rocket.position, far)?.point ?? far);
  },
});
