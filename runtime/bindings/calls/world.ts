/** The host calls behind `world`. Outside a hook there is no world, and they find nothing. */

import type * as sdk from "../../../sdk/index.ts";
import type { ObjectAddress } from "../../quickjs/index.ts";
import { raycast } from "../../world/raycast.ts";
import type { Body, Rect, World } from "../../world/types.ts";
import { type Binding, fastPath, hostCall } from "../binding.ts";
import { BLOCKED_BY } from "../constants.ts";
import type { Host } from "../host.ts";
import { newContact, newRayHit, newRect } from "../objects.ts";

const RAY_OPS = 60;
const ROUTE_OPS = 30;

/** `blockedBy` is an index into BLOCKED_BY. */
type Raycast = (
  x: number,
  y: number,
  toX: number,
  toY: number,
  radius: number,
  blockedBy: number,
) => sdk.RayHit | undefined;

function listCall<Made, Item>(
  itemsOf: (world: World) => readonly Item[],
  newItem: (item: Item, host: Host) => ObjectAddress,
): Binding<() => Made[]> {
  return hostCall((call, host) => {
    const items = host.view ? itemsOf(host.view.world) : [];
    call.returnObject(host.writer.newArray(items, items.length, newItem, host));
  });
}

export const WORLD_CALLS = {
  players: listCall<sdk.PlayerContact, Body>(({ players }) => players, newContact),
  rockets: listCall<sdk.RocketContact, Body>(({ rockets }) => rockets, newContact),
  walls: listCall<sdk.Rect, Rect>(({ walls }) => walls, newRect),
  pits: listCall<sdk.Rect, Rect>(({ pits = [] }) => pits, newRect),
  bounds: listCall<sdk.Rect, Rect>(({ bounds }) => (bounds ? [bounds] : []), newRect),
  opsLeft: hostCall<() => number>((call, { view, meter, shareEndsAt }) =>
    call.returnNumber(view ? Math.max(0, meter.opsLeft() - shareEndsAt) : 0),
  ),
  find: fastPath<sdk.World["find"]>((call, host) => {
    if (call.isNullish(0)) return true;
    const id = call.number(0);
    const body = host.view?.find(id);
    if (body) call.returnObject(newContact(body, host));
    return !Number.isNaN(id);
  }),
  raycast: hostCall<Raycast>((call, host) => {
    const blockedBy = BLOCKED_BY[call.number(5)];
    if (!host.view || !blockedBy) return;
    const from = { x: call.number(0), y: call.number(1) };
    const to = { x: call.number(2), y: call.number(3) };
    const work = { left: -RAY_OPS };
    const hit = raycast(host.view.world, from, to, call.number(4), blockedBy, work);
    host.meter.spend(-work.left);
    if (hit) call.returnObject(newRayHit(hit, host));
  }),
  route: hostCall<(x: number, y: number, toX: number, toY: number) => sdk.Vec | undefined>((call, host) => {
    const from = { x: call.number(0), y: call.number(1) };
    const to = { x: call.number(2), y: call.number(3) };
    const work = { left: -ROUTE_OPS };
    const isValid = Number.isFinite(from.x + from.y + to.x + to.y);
    const waypoint = isValid ? host.view?.world.router?.nextWaypoint(from, to, work) : undefined;
    host.meter.spend(-work.left);
    if (waypoint) call.returnObject(host.writer.newVec(waypoint));
  }),
};
