/** Observes a match, and records the track, plots and state of each pilot. */

import type { Match } from "../../sim/match.ts";
import { toTicks } from "../../sim/rules.ts";
import type { Seat } from "../../sim/state.ts";
import { addRow, type FlightRecord, TRACK_COLUMNS } from "./flight-recorder.ts";

/** The track is that of the pilot's player, and has no rows for the time that they were dead. */
export interface PilotRecord extends Pick<FlightRecord, "track" | "plots" | "state"> {
  readonly seat: Seat;
}

export class PilotRecorder {
  readonly records: readonly PilotRecord[];

  constructor(
    private readonly match: Match,
    private readonly keepsState: boolean,
  ) {
    this.records = match.seats.flatMap((seat) =>
      seat.pilot ? { seat, track: [], plots: new Map(), state: new Map() } : [],
    );
    for (const record of this.records) this.addPosition(record);
  }

  private addPosition({ seat: { player }, track }: PilotRecord): void {
    if (player.health > 0) track.push(this.match.time, player.x, player.y, player.vx, player.vy);
  }

  /** Call after each step. As for a rocket, a row has what the hooks made of the position in that row. */
  observe(): void {
    const { mods, tick } = this.match;
    for (const record of this.records) {
      const { seat, track, plots, state } = record;
      const row = track.length / TRACK_COLUMNS - 1;
      if (seat.pilot && toTicks(track[row * TRACK_COLUMNS] ?? 0) === tick - 1) {
        addRow(plots, row, mods.plotsOf(seat.pilot));
        if (this.keepsState) addRow(state, row, mods.stateOf(seat.pilot));
      }
      this.addPosition(record);
    }
  }
}
