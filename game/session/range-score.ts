/** A range's count of the shots under test that have hit, and of a pilot's successes, since the last change. */

import type { ScenarioRunner } from "../lab/scenarios/scenario-runner.ts";
import { pilotOutcomeOf } from "../lab/trials/pilot-result.ts";
import { type Goal, isHit } from "../sim/scoring.ts";

export interface RangeScore {
  readonly hits: number;
  readonly shots: number;
  readonly trials: number;
  /** The trials that the pilot under test won or, with no frag limit, survived. */
  readonly successes: number;
}

export const NO_SCORE: RangeScore = { hits: 0, shots: 0, trials: 0, successes: 0 };

/** Counts one trial. Shots are known by id, because a branch goes on in a copy of the match with rockets of its own. */
export class TrialTally {
  /** The tick of each shot's first hit. */
  private readonly hitTicks = new Map<number, number>();
  /** The shots that had ended before the last change, which says nothing about them. */
  private endedBefore = new Set<number>();

  constructor(
    private readonly runner: ScenarioRunner,
    private readonly goal: Goal,
  ) {}

  /** Call after each step. */
  observe(): void {
    const { events, tick } = this.runner.match;
    for (const event of events) {
      if (event.type === "ended" && isHit(event, this.goal) && !this.hitTicks.has(event.rocket.salvo.id))
        this.hitTicks.set(event.rocket.salvo.id, tick);
    }
  }

  /** Call once the runner has gone back to an earlier tick. The shots that are in the air there still count. */
  branch(): void {
    const { match, underTest } = this.runner;
    for (const [shot, tick] of this.hitTicks) if (tick > match.tick) this.hitTicks.delete(shot);
    const flying = new Set(match.rockets.map(({ salvo }) => salvo.id));
    this.endedBefore = new Set([...underTest].filter((shot) => !flying.has(shot)));
  }

  addedTo({ hits, shots, trials, successes }: RangeScore): RangeScore {
    const { underTest, unfinishedShots } = this.runner;
    const isSettled = (shot: number): boolean => this.hitTicks.has(shot) || !unfinishedShots.has(shot);
    const counted = [...underTest].filter((shot) => isSettled(shot) && !this.endedBefore.has(shot));
    const { points, deaths } = pilotOutcomeOf(this.runner) ?? {};
    return {
      hits: hits + counted.filter((shot) => this.hitTicks.has(shot)).length,
      shots: shots + counted.length,
      trials: trials + 1,
      successes: successes + Number(points === null ? deaths === 0 : points === 1),
    };
  }
}
