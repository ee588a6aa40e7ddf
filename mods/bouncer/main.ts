// A bank shot. A bounce mirrors the rocket's path, so to reach an enemy by way of a wall, fly straight
// at their mirror image in that wall, as a pool player does. Put the crosshair on someone behind cover.
import { defineGuidance, intercept, toRadians, Vec } from "rocketthink/sdk";
import { bankShots } from "./mirrors.ts";

const AHEAD = { halfAngle: toRadians(60) };

export default defineGuidance({
  airframe: { speed: 560, lifetime: 5, fuse: 20, onWall: "bounce", color: "#a5d6ff" },
  state: () => ({ goal: Vec.zero, image: null as Vec | null }),

  launch({ rocket, state }) {
    state.goal = rocket.aim;
  },

  // Trying every wall is costly, so it is done only now and then, and only until the first bounce.
  thinkEvery: 0.1,
  think({ rocket, world, state }) {
    const { position, forward } = rocket;
    const needsBank = rocket.bounces === 0 && world.raycast(position, state.goal) !== undefined;
    const turnTo = (image: Vec) => Math.abs(forward.angleTo(image.sub(position)));
    const images = needsBank ? bankShots(world, position, state.goal) : [];
    state.image = images.sort((a, b) => turnTo(a) - turnTo(b))[0] ?? null;
  },

  tick({ rocket, state, draw }) {
    // A command outlasts a bounce, and the image is then behind the wall that the rocket has just left.
    if (rocket.bounces > 0) state.image = null;
    const target = state.image ? undefined : rocket.nearest(AHEAD);
    rocket.lock(target);
    const aim = state.image ?? (target && (intercept(rocket.position, rocket.speed, target)?.point ?? target.position));
    if (!aim) return rocket.coast();
    rocket.steerTo(aim);
    draw.line(rocket.position, aim);
    draw.circle(aim, 16);
  },
});
