/** Has a scenario's player dash, use the gun or drop a flare, each when a closing rocket is within its set distance. */

import { type Countermeasures, NO_INPUT } from "../setup.ts";
import type { MatchWorld, Seat } from "../state.ts";
import { nearestThreat } from "./behaviours.ts";
import { distance, isInSight } from "./navigation.ts";

/** Call after the seat's controller. */
export function useCountermeasures(seat: Seat, ranges: Countermeasures, world: MatchWorld): void {
  const { player } = seat;
  // A bot or a pilot writes its whole input in every tick, and a scripted behaviour writes none of it.
  if (seat.setup.control.type !== "bot" && !seat.pilot)
    seat.input = { ...NO_INPUT, aimX: seat.input.aimX, aimY: seat.input.aimY };
  const { dash = -1, gun = -1, flare = -1 } = ranges;
  const threat = nearestThreat(player, world, Math.max(dash, gun, flare));
  if (!threat || !isInSight(player, threat, world)) return;
  const range = distance(player, threat);
  const { x, y } = threat.forward;
  const side = x * (player.y - threat.y) - y * (player.x - threat.x) < 0 ? -1 : 1;
  seat.input = {
    ...seat.input,
    ...(range <= dash && { dash: true, moveX: -y * side, moveY: x * side }),
    ...(range <= gun && { gun: true, fire: false, aimX: threat.x, aimY: threat.y }),
    ...(range <= flare && { flare: true }),
  };
}
