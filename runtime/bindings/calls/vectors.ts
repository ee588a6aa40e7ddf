/**
 * The arithmetic of `sdk/vec.ts`, operation for operation, so that it gives the same bits. Whatever could not
 * be read is NaN and spreads to the result, and a result of NaN is left to the script.
 */
import { Pair } from "../../common/math.ts";
import type { Crossing, HostFunction } from "../../quickjs/host-call.ts";
import type { Seat } from "../../quickjs/instance-pool.ts";
import type { VEC_SHORTCUTS } from "../constants.ts";

type Name = (typeof VEC_SHORTCUTS)[number] | "vec";

export function vectorFunctions({ forge }: Seat, call: Crossing): Record<Name, HostFunction> {
  const [a, b, result] = [new Pair(), new Pair(), new Pair()];
  const readSelf = (): void => call.readPoint(call.self(), a);
  const readBoth = (): void => {
    call.readPoint(call.self(), a);
    call.readPoint(call.object(0), b);
  };
  const number = (value: number): boolean => {
    call.answerNumber(value);
    return !Number.isNaN(value);
  };
  const vec = (x: number, y: number): boolean => {
    if (Number.isNaN(x + y)) return false;
    result.x = x;
    result.y = y;
    call.answerObject(forge.newVec(result));
    return true;
  };
  const unit = (x: number, y: number): boolean => {
    const length = Math.sqrt(x * x + y * y);
    return length !== 0 && vec(x / length, y / length);
  };

  return {
    vec() {
      result.x = call.number(0);
      result.y = call.number(1);
      call.answerObject(forge.newVec(result));
    },
    add() {
      readBoth();
      return vec(a.x + b.x, a.y + b.y);
    },
    sub() {
      readBoth();
      return vec(a.x - b.x, a.y - b.y);
    },
    scale() {
      readSelf();
      const factor = call.number(0);
      return vec(a.x * factor, a.y * factor);
    },
    addScaled() {
      readBoth();
      const factor = call.number(1);
      return vec(a.x + b.x * factor, a.y + b.y * factor);
    },
    dot() {
      readBoth();
      return number(a.x * b.x + a.y * b.y);
    },
    cross() {
      readBoth();
      return number(a.x * b.y - a.y * b.x);
    },
    length() {
      readSelf();
      return number(Math.sqrt(a.x * a.x + a.y * a.y));
    },
    unit() {
      readSelf();
      return unit(a.x, a.y);
    },
    perp() {
      readSelf();
      return vec(0 - a.y, a.x);
    },
    distanceTo() {
      readBoth();
      const x = b.x - a.x;
      const y = b.y - a.y;
      return number(Math.sqrt(x * x + y * y));
    },
    directionTo() {
      readBoth();
      return unit(b.x - a.x, b.y - a.y);
    },
    lerp() {
      readBoth();
      const fraction = call.number(1);
      return vec(a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction);
    },
  };
}
