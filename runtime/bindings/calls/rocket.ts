/** The host calls behind `rocket`: its commands, its scans, and the fields that are too rare to write before every hook. */

import type * as sdk from "../../../sdk/index.ts";
import { MAX_FRAGMENTS } from "../../common/limits.ts";
import { MutablePoint } from "../../common/math.ts";
import { WHOLE } from "../../world/rocket.ts";
import type { Command } from "../../world/types.ts";
import { type Binding, fastPath, hostCall } from "../binding.ts";
import { newFragment, newLimits, newSalvo } from "../objects.ts";
import { PREDICT } from "./prediction.ts";
import { SCAN_CALLS } from "./scans.ts";

const ZERO = new MutablePoint(0, 0);
const vector = new MutablePoint();

const vectorCommand = (kind: Command["kind"]): Binding<(vector: sdk.VecLike) => void> =>
  fastPath((call, { commands }) => {
    call.readPoint(0, vector);
    return commands.rocket.steer(kind, vector);
  });

export const ROCKET_CALLS = {
  steerAlong: vectorCommand("steerAlong"),
  steerTo: vectorCommand("steerTo"),
  accelerate: vectorCommand("accelerate"),
  turn: fastPath<sdk.Rocket["turn"]>((call, { commands }) => {
    vector.x = call.number(0);
    vector.y = 0;
    return commands.rocket.steer("turn", vector);
  }),
  coast: hostCall<sdk.Rocket["coast"]>((_call, { commands }) => commands.rocket.steer("coast", ZERO)),
  detonate: hostCall<sdk.Rocket["detonate"]>((_call, { commands }) => {
    commands.rocket.detonate = true;
  }),
  split: fastPath<sdk.Rocket["split"]>((call, { commands }) => {
    const count = Math.round(call.number(0));
    if (!(count >= 1)) return false;
    commands.rocket.split = Math.min(count, MAX_FRAGMENTS);
    return true;
  }),
  release: fastPath<sdk.Rocket["release"]>((call, { commands }) => {
    call.readPoint(0, vector);
    return commands.rocket.release(vector);
  }),
  lock: fastPath<sdk.Rocket["lock"]>((call, { commands, boot }) => {
    const id = call.isNullish(0) ? 0 : call.numberProperty(0, boot.atoms.id);
    if (Number.isNaN(id)) return false;
    commands.rocket.lock = id;
    return true;
  }),
  ...SCAN_CALLS,
  predict: PREDICT,
  acceleration: hostCall<() => sdk.Vec>((call, host) =>
    call.returnObject(host.writer.newVec(host.subjectIf("rocket")?.acceleration ?? ZERO)),
  ),
  aim: hostCall<() => sdk.Vec>((call, host) =>
    call.returnObject(host.writer.newVec(host.subjectIf("rocket")?.aim ?? ZERO)),
  ),
  salvo: hostCall<() => sdk.Salvo>((call, host) => call.returnObject(newSalvo(host.subjectIf("rocket")?.salvo, host))),
  fragment: hostCall<() => sdk.Fragment>((call, host) =>
    call.returnObject(newFragment(host.subjectIf("rocket")?.fragment ?? WHOLE, host)),
  ),
  trigger: hostCall<() => boolean>((call, host) => call.returnBoolean(host.subjectIf("rocket")?.trigger === true)),
  isStuck: hostCall<() => boolean>((call, host) => call.returnBoolean(host.subjectIf("rocket")?.isStuck === true)),
  bounces: hostCall<() => number>((call, host) => call.returnNumber(host.subjectIf("rocket")?.bounces ?? 0)),
  limits: hostCall<() => sdk.Limits>((call, host) =>
    call.returnObject(newLimits(host.subjectIf("rocket")?.ownLimits ?? host.view?.world.limits, host)),
  ),
};
