// You are the guidance. It flies at your crosshair, round corners too, and explodes when you press the
// trigger. It never looks for an enemy, so neither noise nor a flare can fool it.
import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  params: { speed: { default: 480, min: 300, max: 1000, step: 10, help: "Slower is easier to fly, and to dodge" } },
  airframe: ({ speed }) => ({ speed, lifetime: 6, color: "#4dd4ac" }),

  tick({ rocket, world, draw }) {
    // `trigger` is true for as long as the key is held, so a rocket fired meanwhile would explode in
    // your face. Real fuses have the same cure: they are not armed until the rocket is clear.
    const isArmed = rocket.age > 0.3;
    if (rocket.trigger && isArmed) return rocket.detonate();

    // `aim` is where the crosshair is now. A rocket cannot stop, so it loops round a crosshair that is still.
    rocket.steerTo(rocket.aim);

    if (draw.enabled) draw.path([world.find(rocket.owner)?.position ?? rocket.position, rocket.position, rocket.aim]);
  },
});
