/** How the players that the mod under test drives did in one trial. */

import { resultOf } from "../../sim/result.ts";
import type { PilotResult } from "../results.ts";
import type { ScenarioRunner } from "../scenarios/scenario-runner.ts";
import { sum } from "../statistics.ts";
import type { DamageTally } from "./damage-tally.ts";

export type PilotOutcome = Pick<PilotResult, "deaths" | "points" | "fragLead">;

/** What the match itself knows, so it holds after a rewind too. Undefined if the mod under test drives nobody. */
export function pilotOutcomeOf({ match, pilotedSeats }: ScenarioRunner): PilotOutcome | undefined {
  const seats = pilotedSeats.map((index) => match.seat(index));
  const team = seats[0]?.setup.team;
  if (team === undefined) return undefined;
  const deaths = sum(seats.map((seat) => seat.deaths));
  if (!match.setup.fragLimit) return { deaths, points: null, fragLead: null };
  const { scores, winner } = resultOf(match, []);
  const [own = 0, rival = 0] = [true, false].map((isOwn) => scores.find(([name]) => (name === team) === isOwn)?.[1]);
  return { deaths, points: winner === null ? 0.5 : Number(winner === team), fragLead: own - rival };
}

/** @param duration Stands for the time to a kill if there was none, or never killing would be the quickest. */
export function pilotResultOf(runner: ScenarioRunner, tally: DamageTally, duration: number): PilotResult | undefined {
  const outcome = pilotOutcomeOf(runner);
  const seats = runner.pilotedSeats.map((seat) => tally.of(seat));
  return (
    outcome && {
      damageDealt: sum(seats.map(({ dealt }) => dealt)),
      damageTaken: sum(seats.map(({ taken }) => taken)),
      timeToKill: Math.min(duration, ...seats.map(({ firstKillAt }) => firstKillAt)),
      ...outcome,
    }
  );
}

/** Such as "won by 2, dealt 375 damage and took 140". */
export function describePilotResult({ points, fragLead, deaths, damageDealt, damageTaken }: PilotResult): string {
  const margin = Math.abs(fragLead ?? 0);
  const score = points === 0.5 ? "drew" : `${points ? "won" : "lost"} by ${margin}`;
  const ending = points === null ? (deaths > 0 ? "died" : "survived") : score;
  return `${ending}, dealt ${Math.round(damageDealt)} damage and took ${Math.round(damageTaken)}`;
}
