/**
 * The arithmetic of `sdk/vec.ts`, operation for operation, so that both give the same bits. An unreadable argument
 * is NaN and makes the result NaN, and any call whose result is NaN goes to the SDK's own method.
 */

import type { Vec } from "../../../sdk/index.ts";
import { length, MutablePoint } from "../../common/math.ts";
import type { HostCall } from "../../quickjs/index.ts";
import { fastPath, hostCall } from "../binding.ts";
import type { Host } from "../host.ts";

const [a, b, result] = [new MutablePoint(), new MutablePoint(), new MutablePoint()];

function readBoth(call: HostCall<0>): void {
  call.readThisPoint(a);
  call.readPoint(0, b);
}

function number(call: HostCall, value: number): boolean {
  call.returnNumber(value);
  return !Number.isNaN(value);
}

function vec(call: HostCall, host: Host, x: number, y: number): boolean {
  if (Number.isNaN(x + y)) return false;
  result.x = x;
  result.y = y;
  call.returnObject(host.writer.newVec(result));
  return true;
}

function unit(call: HostCall, host: Host, x: number, y: number): boolean {
  const size = length(x, y);
  return size !== 0 && vec(call, host, x / size, y / size);
}

export const VEC_METHODS = {
  add: fastPath<Vec["add"]>((call, host) => {
    readBoth(call);
    return vec(call, host, a.x + b.x, a.y + b.y);
  }),
  sub: fastPath<Vec["sub"]>((call, host) => {
    readBoth(call);
    return vec(call, host, a.x - b.x, a.y - b.y);
  }),
  scale: fastPath<Vec["scale"]>((call, host) => {
    call.readThisPoint(a);
    const factor = call.number(0);
    return vec(call, host, a.x * factor, a.y * factor);
  }),
  addScaled: fastPath<Vec["addScaled"]>((call, host) => {
    readBoth(call);
    const factor = call.number(1);
    return vec(call, host, a.x + b.x * factor, a.y + b.y * factor);
  }),
  dot: fastPath<Vec["dot"]>((call) => {
    readBoth(call);
    return number(call, a.x * b.x + a.y * b.y);
  }),
  cross: fastPath<Vec["cross"]>((call) => {
    readBoth(call);
    return number(call, a.x * b.y - a.y * b.x);
  }),
  length: fastPath<Vec["length"]>((call) => {
    call.readThisPoint(a);
    return number(call, length(a.x, a.y));
  }),
  unit: fastPath<Vec["unit"]>((call, host) => {
    call.readThisPoint(a);
    return unit(call, host, a.x, a.y);
  }),
  perp: fastPath<Vec["perp"]>((call, host) => {
    call.readThisPoint(a);
    return vec(call, host, 0 - a.y, a.x);
  }),
  distanceTo: fastPath<Vec["distanceTo"]>((call) => {
    readBoth(call);
    return number(call, length(b.x - a.x, b.y - a.y));
  }),
  directionTo: fastPath<Vec["directionTo"]>((call, host) => {
    readBoth(call);
    return unit(call, host, b.x - a.x, b.y - a.y);
  }),
  lerp: fastPath<Vec["lerp"]>((call, host) => {
    readBoth(call);
    const fraction = call.number(1);
    return vec(call, host, a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction);
  }),
};

export const NEW_VEC = hostCall<(x: number, y: number) => Vec>((call, { writer }) => {
  result.x = call.number(0);
  result.y = call.number(1);
  call.returnObject(writer.newVec(result));
});
