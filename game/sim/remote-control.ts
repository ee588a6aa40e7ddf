/** Passes on to each rocket what its owner is doing with the trigger, and moves a scenario's tracking crosshairs. */
import { toTicks } from "./rules.ts";
import type { ArenaRocket, Seat } from "./state.ts";

export function relayControls(rockets: readonly ArenaRocket[], seats: readonly Seat[], tick: number): void {
  for (const rocket of rockets) {
    const { isTriggering, setup } = seats[rocket.seat] as Seat;
    // Someone from another team may have taken the seat since the shot.
    rocket.trigger = isTriggering && setup.team === rocket.team;
    if (!rocket.script) continue;
    const { triggerAt, trackedSeat } = rocket.script;
    if (triggerAt !== undefined) rocket.trigger = tick - rocket.shotTick >= toTicks(triggerAt);
    const tracked = trackedSeat === undefined ? undefined : seats[trackedSeat]?.player;
    if (tracked) Object.assign(rocket.aim, { x: tracked.x, y: tracked.y });
  }
}
