/** Team scores, the conditions that end a match, and each mod's statistics. */

import { toTicks } from "./rules.ts";
import type { MatchSetup } from "./setup.ts";
import type { ArenaBody, RocketEnded, Seat, SimEvent } from "./state.ts";

/** What a rocket has to harm in order to score a hit. `seat` narrows a goal of players to one player. */
export interface Goal {
  readonly kind: ArenaBody["kind"];
  readonly seat?: number | undefined;
}

/** Splash from a rocket that struck a wall or expired is damage, but not a hit. With no goal, any enemy counts. */
export function isHit({ outcome: { reason, victim }, downed }: RocketEnded, goal?: Goal): boolean {
  if (victim === null || (reason !== "hit" && reason !== "detonated")) return false;
  if (goal?.kind === "rocket") return downed > 0;
  return !goal || (victim.kind === "player" && victim.seat === (goal.seat ?? victim.seat));
}

/** A shot hits if any of its rockets does. */
export interface ModRecord {
  readonly mod: string;
  shots: number;
  hits: number;
  kills: number;
  /** Enemy rockets destroyed. */
  downed: number;
}

/** Returns each team's frags, highest first. */
export function teamScores(
  seats: readonly { readonly team: string; readonly frags: number }[],
): [team: string, frags: number][] {
  const scores = new Map<string, number>();
  for (const { team, frags } of seats) scores.set(team, (scores.get(team) ?? 0) + frags);
  return [...scores].sort(([, a], [, b]) => b - a);
}

export function hasReachedLimit({ fragLimit, timeLimit }: MatchSetup, seats: readonly Seat[], tick: number): boolean {
  if (timeLimit && tick >= toTicks(timeLimit)) return true;
  // This runs in every tick, so the teams are added up only once a team could have enough.
  if (!fragLimit || seats.reduce((sum, { frags }) => sum + Math.max(0, frags), 0) < fragLimit) return false;
  const scores = teamScores(seats.map(({ setup, frags }) => ({ team: setup.team, frags })));
  return scores.some(([, frags]) => frags >= fragLimit);
}

export class ModTally {
  private readonly records = new Map<string, ModRecord>();
  /** For each shot in the air: how many of its rockets are left, and whether one has hit. */
  private readonly shots = new Map<number, { left: number; hasHit: boolean }>();

  copy(): ModTally {
    const { records, shots } = this;
    return Object.assign(new ModTally(), structuredClone({ records, shots }));
  }

  private recordOf(mod: string): ModRecord {
    const record = this.records.get(mod) ?? { mod, shots: 0, hits: 0, kills: 0, downed: 0 };
    this.records.set(mod, record);
    return record;
  }

  observe(events: readonly SimEvent[]): void {
    for (const event of events) {
      if (event.type === "killed" && event.by.kind === "rocket" && event.by.team !== event.player.team)
        this.recordOf(event.by.mod).kills++;
      if (event.type === "fired") {
        this.recordOf(event.shot.mod).shots++;
        this.shots.set(event.id, { left: 0, hasHit: false });
      }
      const shot = "rocket" in event && this.shots.get(event.rocket.salvo.id);
      if (!shot) continue;
      if (event.type === "launched") shot.left++;
      else {
        const record = this.recordOf(event.rocket.mod);
        record.downed += event.downed;
        if (isHit(event) && !shot.hasHit) record.hits++;
        shot.hasHit ||= isHit(event);
        if (--shot.left === 0) this.shots.delete(event.rocket.salvo.id);
      }
    }
  }

  /** Returns each mod's record, highest hit rate first. */
  report(): ModRecord[] {
    return [...this.records.values()]
      .map((record) => ({ ...record }))
      .sort((a, b) => b.hits / b.shots - a.hits / a.shots);
  }
}
