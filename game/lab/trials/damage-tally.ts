/** Observes a match, and adds up the harm that each seat did and suffered. */

import type { SimEvent } from "../../sim/state.ts";

export interface SeatDamage {
  /** The health taken from enemies, by rockets and the gun. */
  dealt: number;
  /** The health lost, to anyone. */
  taken: number;
  selfKills: number;
  /** The match's time at the seat's first kill of an enemy. */
  firstKillAt: number;
}

export class DamageTally {
  private readonly seats: SeatDamage[] = [];

  /** @param mark The only enemy's seat that it counts to harm. */
  constructor(private readonly mark?: number) {}

  of(seat: number): SeatDamage {
    this.seats[seat] ??= { dealt: 0, taken: 0, selfKills: 0, firstKillAt: Number.POSITIVE_INFINITY };
    return this.seats[seat];
  }

  /** Call after each step. */
  observe({ events, time }: { readonly events: readonly SimEvent[]; readonly time: number }): void {
    for (const event of events) {
      if (event.type !== "hurt" && event.type !== "killed") continue;
      const { player, by } = event;
      const attacker = this.of(by.seat);
      const counts = player.team !== by.team && player.seat === (this.mark ?? player.seat);
      if (event.type === "hurt") {
        this.of(player.seat).taken += event.damage;
        if (counts) attacker.dealt += event.damage;
      } else if (counts) attacker.firstKillAt = Math.min(attacker.firstKillAt, time);
      else if (player.seat === by.seat) attacker.selfKills++;
    }
  }
}
