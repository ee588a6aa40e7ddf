/**
 * Observes a match, and counts how each seat's rockets ended. Whether a flare decoyed a rocket is judged from the
 * rocket's flight, since a mod can say what it likes with `lock`.
 */

import type { Point } from "#runtime";
import type { Match } from "../../sim/match.ts";
import { PLAYER_RADIUS } from "../../sim/rules.ts";
import { isHit } from "../../sim/scoring.ts";
import type { ArenaRocket, Flare, RocketEnded } from "../../sim/state.ts";
import type { RocketEnds } from "../results.ts";

export const ROCKET_ENDS = ["hit", "missed", "shotDown", "decoyed"] as const;

/** The line that a rocket would fly along if it stopped steering. */
interface Course extends Point {
  readonly forward: Point;
}

/** One rocket's approach to one enemy flare. */
interface Encounter {
  /** The rocket's course when the flare was first ahead of it. */
  readonly first: Course;
  /** As of the last tick in which the flare burned and was still ahead. */
  isLured: boolean;
  hasPassed: boolean;
}

const along = ({ x, y, forward }: Course, to: Point): number => forward.x * (to.x - x) + forward.y * (to.y - y);
const offset = ({ x, y, forward }: Course, to: Point): number =>
  Math.abs(forward.x * (to.y - y) - forward.y * (to.x - x));

export class EndTally {
  private readonly seats: Record<keyof RocketEnds, number>[] = [];
  private readonly encounters = new Map<ArenaRocket, Map<Flare, Encounter>>();

  constructor(private readonly match: Match) {}

  of(seat: number): Record<keyof RocketEnds, number> {
    this.seats[seat] ??= { hit: 0, missed: 0, shotDown: 0, decoyed: 0 };
    return this.seats[seat];
  }

  /** Call after each step. */
  observe(): void {
    const { events, flares, rockets } = this.match;
    for (const event of events) {
      if (event.type !== "ended") continue;
      // A rocket that splits goes on as its fragments, which are counted in its place.
      if (event.outcome.reason !== "split") this.of(event.rocket.seat)[this.endOf(event)]++;
      this.encounters.delete(event.rocket);
    }
    for (const flare of flares) for (const rocket of rockets) if (rocket.team !== flare.team) this.track(rocket, flare);
  }

  private endOf(event: RocketEnded): keyof RocketEnds {
    if (isHit(event)) return "hit";
    if (event.outcome.reason === "shot-down") return "shotDown";
    const encounters = [...(this.encounters.get(event.rocket)?.values() ?? [])];
    return encounters.some(({ isLured }) => isLured) ? "decoyed" : "missed";
  }

  /**
   * A rocket is lured if its course passes within a blast of the flare, nearer to the flare than to the player, and it
   * steered to get there. The last condition leaves out a rocket whose path the flare merely fell into.
   */
  private track(rocket: ArenaRocket, flare: Flare): void {
    const own = this.encounters.get(rocket) ?? new Map<Flare, Encounter>();
    const known = own.get(flare);
    if (known?.hasPassed) return;
    if (along(rocket, flare) <= 0) {
      if (known) known.hasPassed = true;
      return;
    }
    if (!known) {
      const first = { x: rocket.x, y: rocket.y, forward: { ...rocket.forward } };
      this.encounters.set(rocket, own.set(flare, { first, isLured: false, hasPassed: false }));
      return;
    }
    const miss = offset(rocket, flare);
    const rival = Math.min(offset(rocket, this.match.seat(flare.seat).player), this.match.limits.blastRadius);
    known.isLured = miss < rival && miss + PLAYER_RADIUS < offset(known.first, flare);
  }
}
