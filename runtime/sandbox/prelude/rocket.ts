/** The `rocket` object. The host implements its methods. The fallbacks here handle unusual and invalid arguments. */

import type { Fragment, Limits, Rocket, Salvo, Vec, VecLike } from "../../../sdk/index.ts";
import { refuse, refusePoint } from "./arguments.ts";
import { host, hostWrittenFields, withFallback } from "./host.ts";
import { predict } from "./predict.ts";
import { scansOf } from "./scans.ts";

const calls = host.rocket;
const isFiniteNumber = Number.isFinite;

function vectorCommand(name: "steerAlong" | "steerTo" | "accelerate" | "release"): (vector: VecLike) => void {
  return withFallback(calls[name], (vector: VecLike): void => {
    const x = vector?.x;
    const y = vector?.y;
    if (!isFiniteNumber(x) || !isFiniteNumber(y)) refusePoint(`rocket.${name}`, vector);
    const isDirection = name === "steerAlong" || name === "release";
    if (x === 0 && y === 0 && isDirection) refuse(`rocket.${name}`, "a direction that is not zero", vector);
    calls[name]({ x, y });
  });
}

export const rocket: Rocket = Object.freeze({
  ...hostWrittenFields<Rocket, "rocket">("rocket"),

  get acceleration(): Vec {
    return calls.acceleration();
  },
  get aim(): Vec {
    return calls.aim();
  },
  get salvo(): Salvo {
    const { id, index, size } = calls.salvo();
    return { id, index, size };
  },
  get fragment(): Fragment {
    return calls.fragment();
  },
  get trigger(): boolean {
    return calls.trigger();
  },
  get isStuck(): boolean {
    return calls.isStuck();
  },
  get bounces(): number {
    return calls.bounces();
  },
  get limits(): Limits {
    return calls.limits();
  },

  steerAlong: vectorCommand("steerAlong"),
  steerTo: vectorCommand("steerTo"),
  accelerate: vectorCommand("accelerate"),
  turn: withFallback(calls.turn, (lateralAccel) => refuse("rocket.turn", "a finite number", lateralAccel)),
  coast: calls.coast,
  detonate: calls.detonate,
  split: withFallback(calls.split, (count) => refuse("rocket.split", "a count of 1 or more", count)),
  release: vectorCommand("release"),
  lock: withFallback(calls.lock, (contact) => {
    const id = contact?.id;
    if (typeof id !== "number") refuse("rocket.lock", "a contact, null or undefined", contact);
    calls.lock({ id: id || 0 });
  }),
  ...scansOf("rocket", calls),
  predict,
});
