/** Questions about the world. Outside a hook there is none, and they find nothing. */

import type { Crossing, HostFunction } from "../../quickjs/host-call.ts";
import type { Seat } from "../../quickjs/instance-pool.ts";
import { OBJECT, SHAPE, TAG } from "../../quickjs/layout.ts";
import type { Forged } from "../../quickjs/object-writer.ts";
import { findBody, raycast } from "../../world/raycast.ts";
import { Scanner, type ScanQuery } from "../../world/scan.ts";
import type { Body, Rect, Rocket } from "../../world/types.ts";
import { BLOCKED_BY, LISTS, SCAN_OPTIONS } from "../constants.ts";
import type { Bridge } from "../host.ts";

type Name = "scan" | "nearest" | "find" | "list" | "raycast";

const SCAN_OPS = 16;
const RAY_OPS = 60;
const scanner = new Scanner();

/** Returns false for options that are anything but a literal with good values. */
function readQuery({ machine, vm, atoms, strings, forge }: Seat, call: Crossing, query: ScanQuery): boolean {
  query.kind = "player";
  query.blockedBy = "walls";
  query.range = query.limit = Number.POSITIVE_INFINITY;
  query.halfAngle = Math.PI;
  if (vm.tagOf(call.value(0)) === TAG.undefined) return true;
  const options = call.object(0);
  if (options === 0) return false;
  const shape = machine.word(options + OBJECT.shape);
  const count = machine.word(shape + SHAPE.count);
  const literalPrototype = machine.word(forge.templates.rect.shape + SHAPE.prototype);
  if (count > SCAN_OPTIONS.length || machine.word(shape + SHAPE.prototype) !== literalPrototype) return false;

  for (let index = 0; index < count; index++) {
    const name = call.nameAt(shape, index);
    const value = call.valueAt(options, index);
    if (name === atoms.range) query.range = vm.readNumber(value);
    else if (name === atoms.halfAngle) query.halfAngle = vm.readNumber(value);
    else if (name === atoms.limit) query.limit = vm.readNumber(value);
    else if (name === atoms.blockedBy) {
      if (vm.isSame(value, strings.bodies)) query.blockedBy = "bodies";
      else if (vm.isSame(value, strings.nothing)) query.blockedBy = "nothing";
      else if (!vm.isSame(value, strings.walls)) return false;
    } else if (name !== atoms.kind) return false;
    else if (vm.isSame(value, strings.rocket)) query.kind = "rocket";
    else if (!vm.isSame(value, strings.player)) return false;
  }
  return query.range >= 0 && query.limit >= 0 && query.halfAngle >= 0 && query.halfAngle <= Math.PI;
}

export function senseFunctions(seat: Seat, call: Crossing, { hook, contacts }: Bridge): Record<Name, HostFunction> {
  const { machine, forge } = seat;
  const query: ScanQuery = { kind: "player", range: 0.5, halfAngle: 0.5, blockedBy: "walls", limit: 0.5 };
  const work = { left: 0 };

  const scan = (): number => {
    if (!hook.scene || !hook.rocket) return 0;
    const allowed = machine.opsLeft();
    work.left = allowed - SCAN_OPS;
    const count = scanner.scan(hook.scene, hook.rocket, query, work);
    machine.spend(allowed - work.left);
    return count;
  };
  const sighting = (index: number): Forged =>
    contacts.sighting(seat, hook.rocket as Rocket, scanner.seen[index] as Body);
  const answerList = <Item>(items: readonly Item[], make: (item: Item) => Forged): void => {
    const array = forge.newArray(items.length);
    for (const item of items) forge.push(array, make(item));
    call.answerObject(array);
  };

  return {
    scan() {
      if (!readQuery(seat, call, query)) return false;
      const count = scan();
      const array = forge.newArray(count);
      for (let index = 0; index < count; index++) forge.push(array, sighting(index));
      call.answerObject(array);
      return true;
    },
    nearest() {
      if (!readQuery(seat, call, query)) return false;
      query.limit = Math.min(query.limit, 1);
      if (scan() > 0) call.answerObject(sighting(0));
      return true;
    },
    find() {
      if (call.isNothing(0)) return true;
      const id = call.number(0);
      const body = hook.scene && findBody(hook.scene.world, id);
      if (body) call.answerObject(contacts.contact(seat, body));
      return !Number.isNaN(id);
    },
    list() {
      const { players = [], rockets = [], walls = [], bounds = null } = hook.scene?.world ?? {};
      const list = call.number(0);
      if (list === LISTS.walls || list === LISTS.bounds)
        answerList<Rect>(list === LISTS.walls ? walls : bounds ? [bounds] : [], (rect) => contacts.rect(seat, rect));
      else answerList<Body>(list === LISTS.rockets ? rockets : players, (body) => contacts.contact(seat, body));
    },
    raycast() {
      const blockedBy = BLOCKED_BY[call.number(5)];
      if (!hook.scene || !blockedBy) return;
      const from = { x: call.number(0), y: call.number(1) };
      const to = { x: call.number(2), y: call.number(3) };
      work.left = -RAY_OPS;
      const hit = raycast(hook.scene.world, from, to, call.number(4), blockedBy, work);
      machine.spend(-work.left);
      if (hit) call.answerObject(contacts.rayHit(seat, hit));
    },
  };
}
