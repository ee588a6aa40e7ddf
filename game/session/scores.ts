/** The scores of a match, as the page shows them. */

import { scoresOfSeats } from "../sim/result.ts";
import type { Arena, Frame } from "./frame.ts";

export interface ScoreRow {
  /** Undefined for a team's total. */
  readonly seat?: number;
  readonly name: string;
  readonly frags: number;
  readonly deaths: number;
}

export function scoresOf({ seats }: Arena, frame: Frame): [team: string, frags: number][] {
  return scoresOfSeats(seats.map(({ team }, seat) => ({ team, frags: frame.seats[seat]?.frags ?? 0 })));
}

/** Each team's total and then its players, best first. A team keeps the score of a player who has left. */
export function scoreRows(arena: Arena, frame: Frame): ScoreRow[] {
  return scoresOf(arena, frame).flatMap(([team, frags]) => {
    const members = arena.seats
      .flatMap((setup, seat) => {
        const { frags = 0, deaths = 0 } = frame.seats[seat] ?? {};
        const isListed = setup.team === team && (setup.name !== "" || frags !== 0 || deaths !== 0);
        return isListed ? { seat, name: setup.name || "(left)", frags, deaths } : [];
      })
      .sort((a, b) => b.frags - a.frags);
    if (members.length === 1 && members[0]?.name === team) return members;
    return [{ name: team, frags, deaths: members.reduce((sum, { deaths }) => sum + deaths, 0) }, ...members];
  });
}
