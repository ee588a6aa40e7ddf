/** The host calls behind `rocket`: its commands, its scans, and the fields that are too rare to write before every hook. */

import type * as sdk from "../../../sdk/index.ts";
import { MAX_FRAGMENTS } from "../../common/limits.ts";
import { MutablePoint } from "../../common/math.ts";
import type { HostCall } from "../../quickjs/index.ts";
import type { Work } from "../../world/raycast.ts";
import { WHOLE } from "../../world/rocket.ts";
import { Scanner, type ScanQuery } from "../../world/scan.ts";
import type { Body, Command } from "../../world/types.ts";
import { type Binding, fastPath, hostCall } from "../binding.ts";
import { SCAN_OPTIONS } from "../constants.ts";
import type { BindingsBoot, Host } from "../host.ts";
import { newFragment, newLimits, newSalvo, newSighting } from "../objects.ts";
import { PREDICT } from "./prediction.ts";

const SCAN_OPS = 16;
const ZERO = new MutablePoint(0, 0);
const vector = new MutablePoint();
const scanner = new Scanner();
/** The numbers start as floats, so that V8 stores them as floats from the start. */
const query: ScanQuery = { kind: "player", range: 0.5, halfAngle: 0.5, blockedBy: "walls", limit: 0.5 };
const work: Work = { left: 0 };

const vectorCommand = (kind: Command["kind"]): Binding<(vector: sdk.VecLike) => void> =>
  fastPath((call, { commands }) => {
    call.readPoint(0, vector);
    return commands.steer(kind, vector);
  });

/** Fills in `query`. Returns false unless the options are absent, or an object literal with valid values. */
function readQuery(call: HostCall<0>, { atoms, strings }: BindingsBoot): boolean {
  query.kind = "player";
  query.blockedBy = "walls";
  query.range = query.limit = Number.POSITIVE_INFINITY;
  query.halfAngle = Math.PI;
  const count = call.isUndefined(0) ? 0 : call.openLiteral(0);
  if (count > SCAN_OPTIONS.length) return false;
  for (let position = 0; position < count; position++) {
    const key = call.literalKey(position);
    if (key === atoms.range) query.range = call.literalNumber(position);
    else if (key === atoms.halfAngle) query.halfAngle = call.literalNumber(position);
    else if (key === atoms.limit) query.limit = call.literalNumber(position);
    else if (key === atoms.blockedBy) {
      if (call.literalIs(position, strings.bodies)) query.blockedBy = "bodies";
      else if (call.literalIs(position, strings.nothing)) query.blockedBy = "nothing";
      else if (!call.literalIs(position, strings.walls)) return false;
    } else if (key !== atoms.kind) return false;
    else if (call.literalIs(position, strings.rocket)) query.kind = "rocket";
    else if (!call.literalIs(position, strings.player)) return false;
  }
  return query.range >= 0 && query.limit >= 0 && query.halfAngle >= 0 && query.halfAngle <= Math.PI;
}

/** Runs `query`, and returns how many bodies it put in `scanner.found`. Outside a hook it finds none. */
function scan({ view, rocket, meter }: Host): number {
  if (!view || !rocket) return 0;
  const allowed = meter.opsLeft();
  work.left = allowed - SCAN_OPS;
  const count = scanner.scan(view, rocket, query, work);
  meter.spend(allowed - work.left);
  return count;
}

export const ROCKET_CALLS = {
  steerAlong: vectorCommand("steerAlong"),
  steerTo: vectorCommand("steerTo"),
  accelerate: vectorCommand("accelerate"),
  turn: fastPath<sdk.Rocket["turn"]>((call, { commands }) => {
    vector.x = call.number(0);
    vector.y = 0;
    return commands.steer("turn", vector);
  }),
  coast: hostCall<sdk.Rocket["coast"]>((_call, { commands }) => commands.steer("coast", ZERO)),
  detonate: hostCall<sdk.Rocket["detonate"]>((_call, { commands }) => {
    commands.detonate = true;
  }),
  split: fastPath<sdk.Rocket["split"]>((call, { commands }) => {
    const count = Math.round(call.number(0));
    if (!(count >= 1)) return false;
    commands.split = Math.min(count, MAX_FRAGMENTS);
    return true;
  }),
  release: fastPath<sdk.Rocket["release"]>((call, { commands }) => {
    call.readPoint(0, vector);
    return commands.release(vector);
  }),
  lock: fastPath<sdk.Rocket["lock"]>((call, { commands, boot }) => {
    const id = call.isNullish(0) ? 0 : call.numberProperty(0, boot.atoms.id);
    if (Number.isNaN(id)) return false;
    commands.lock = id;
    return true;
  }),
  scan: fastPath<sdk.Rocket["scan"]>((call, host) => {
    if (!readQuery(call, host.boot)) return false;
    call.returnObject(host.writer.newArray(scanner.found, scan(host), newSighting, host));
    return true;
  }),
  nearest: fastPath<sdk.Rocket["nearest"]>((call, host) => {
    if (!readQuery(call, host.boot)) return false;
    query.limit = Math.min(query.limit, 1);
    if (scan(host) > 0) call.returnObject(newSighting(scanner.found[0] as Body, host));
    return true;
  }),
  predict: PREDICT,
  acceleration: hostCall<() => sdk.Vec>((call, { writer, rocket }) =>
    call.returnObject(writer.newVec(rocket?.acceleration ?? ZERO)),
  ),
  aim: hostCall<() => sdk.Vec>((call, { writer, rocket }) => call.returnObject(writer.newVec(rocket?.aim ?? ZERO))),
  salvo: hostCall<() => sdk.Salvo>((call, host) => call.returnObject(newSalvo(host.rocket?.salvo, host))),
  fragment: hostCall<() => sdk.Fragment>((call, host) =>
    call.returnObject(newFragment(host.rocket?.fragment ?? WHOLE, host)),
  ),
  trigger: hostCall<() => boolean>((call, { rocket }) => call.returnBoolean(rocket?.trigger === true)),
  isStuck: hostCall<() => boolean>((call, { rocket }) => call.returnBoolean(rocket?.isStuck === true)),
  bounces: hostCall<() => number>((call, { rocket }) => call.returnNumber(rocket?.bounces ?? 0)),
  limits: hostCall<() => sdk.Limits>((call, host) =>
    call.returnObject(newLimits(host.rocket?.ownLimits ?? host.view?.world.limits, host)),
  ),
};
