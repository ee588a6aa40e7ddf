/** The `rocket` object. The host implements its methods. The fallbacks here handle unusual and invalid arguments. */

import type { Fragment, Limits, Rocket, Salvo, ScanOptions, Vec, VecLike } from "../../../sdk/index.ts";
import { BLOCKED_BY, SCAN_OPTIONS } from "../../bindings/constants.ts";
import { blockedByCode, refuse, refusePoint, warnOfUnknownOptions } from "./arguments.ts";
import { host, hostWrittenFields, withFallback } from "./host.ts";
import { predict } from "./predict.ts";

const calls = host.rocket;
const { PI } = Math;
const isFiniteNumber = Number.isFinite;

const [WALLS, BODIES, NOTHING] = BLOCKED_BY;

function plainOptions(method: string, options: ScanOptions = {}): ScanOptions {
  if (typeof options !== "object" || options === null) refuse(method, "an object of options", options);
  warnOfUnknownOptions(method, options, SCAN_OPTIONS);
  const { range = 1 / 0, halfAngle = PI, limit = 1 / 0, kind = "player" } = options;
  if (typeof range !== "number" || !(range >= 0)) refuse(method, "a range of 0 or more", range);
  if (typeof limit !== "number" || !(limit >= 0)) refuse(method, "a limit of 0 or more", limit);
  if (typeof halfAngle !== "number" || !(halfAngle >= 0 && halfAngle <= PI))
    refuse(method, "a halfAngle in radians, from 0 to π (toRadians converts degrees)", halfAngle);
  if (kind !== "player" && kind !== "rocket") refuse(method, 'a kind of "player" or "rocket"', kind);
  const code = blockedByCode(method, options.blockedBy);
  const blockedBy = code === 0 ? WALLS : code === 1 ? BODIES : NOTHING;
  return { range, halfAngle, limit, kind: kind === "player" ? "player" : "rocket", blockedBy };
}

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
  scan: withFallback(calls.scan, ((options) => calls.scan(plainOptions("rocket.scan", options))) as Rocket["scan"]),
  nearest: withFallback(calls.nearest, ((options) =>
    calls.nearest(plainOptions("rocket.nearest", options))) as Rocket["nearest"]),
  predict,
});
