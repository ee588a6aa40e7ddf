/** What `rocket` does and knows, beyond the fields that are written before each call. */
import { Pair } from "../../common/math.ts";
import type { Crossing, HostFunction } from "../../quickjs/host-call.ts";
import type { Seat } from "../../quickjs/instance-pool.ts";
import type { Command } from "../../world/types.ts";
import type { Bridge } from "../host.ts";

type Name = Command["kind"] | "lock" | "detonate" | "acceleration" | "aim" | "salvo" | "limits";

const ZERO = new Pair(0, 0);

export function rocketFunctions(
  { forge, atoms }: Seat,
  call: Crossing,
  { hook, orders }: Bridge,
): Record<Name, HostFunction> {
  const vector = new Pair();
  const command = (kind: Command["kind"]): boolean => {
    const { x, y } = vector;
    if (!Number.isFinite(x) || !Number.isFinite(y) || (kind === "steerAlong" && x === 0 && y === 0)) return false;
    orders.kind = kind;
    orders.x = x;
    orders.y = y;
    return true;
  };
  const commandWithVector = (kind: Command["kind"]): boolean => {
    call.readPoint(call.object(0), vector);
    return command(kind);
  };

  return {
    steerAlong: () => commandWithVector("steerAlong"),
    steerTo: () => commandWithVector("steerTo"),
    accelerate: () => commandWithVector("accelerate"),
    turn() {
      vector.x = call.number(0);
      vector.y = 0;
      return command("turn");
    },
    coast() {
      orders.kind = "coast";
    },
    detonate() {
      orders.detonate = true;
    },
    lock() {
      const id = call.isNothing(0) ? 0 : call.ownNumber(call.object(0), atoms.id);
      if (Number.isNaN(id)) return false;
      orders.lock = id;
      return true;
    },
    acceleration: () => call.answerObject(forge.newVec(hook.rocket?.acceleration ?? ZERO)),
    aim: () => call.answerObject(forge.newVec(hook.rocket?.aim ?? ZERO)),
    salvo() {
      const { id = 0, index = 0, size = 0 } = hook.rocket?.salvo ?? {};
      call.answerObject(forge.begin(forge.templates.salvo));
      forge.number(id).number(index).number(size);
    },
    limits() {
      const { maxAccel = 0, minSpeed = 0, maxSpeed = 0 } = hook.scene?.world.limits ?? {};
      call.answerObject(forge.begin(forge.templates.limits));
      forge.number(maxAccel).number(minSpeed).number(maxSpeed);
    },
  };
}
