/** One trial's plain verdict, for a seed's mark and for choosing a trial to show. */

import { keysOf } from "#runtime";
import type { Scenario } from "../scenarios/scenario.ts";
import { type Bounds, MEDALS } from "../scenarios/scenario-schema.ts";
import { sum } from "../statistics.ts";
import { isWithin } from "./expectations.ts";
import { describePilotResult } from "./pilot-result.ts";
import { summarise, type Trial } from "./trials.ts";

export interface TrialVerdict {
  readonly grade: "passed" | "partial" | "failed";
  /** Such as "2 of 3 hit, 180 damage", or the trial's fault. */
  readonly text: string;
}

/** A direct hit does 100, so less than this a shot means a blast some way off. */
const FULL_DAMAGE = 90;

const gradeOf = (isWhole: boolean, isPart: boolean): TrialVerdict["grade"] =>
  isWhole ? "passed" : isPart ? "partial" : "failed";

/** Only its targets say whether a pilot is there to kill or to survive, so the trial is held to them by itself. */
function gradeByTargets({ challenge, expect }: Scenario, trial: Trial): TrialVerdict["grade"] {
  const figures = summarise([trial]);
  const meets = (bounds: Bounds): boolean => keysOf(bounds).every((name) => isWithin(figures[name], bounds[name]));
  const { end: _, victim: __, ...expected } = expect;
  const met = (challenge ? MEDALS.map((medal) => challenge.medals[medal]) : [expected]).map(meets);
  return gradeOf(met.every(Boolean), met[0] === true);
}

export function verdictOf(scenario: Scenario, trial: Trial): TrialVerdict {
  const { shots, pilot, fault } = trial;
  if (fault) return { grade: "failed", text: fault };
  const hits = shots.filter(({ isHit }) => isHit).length;
  const score = `${hits} of ${shots.length} hit`;
  if (pilot) {
    const grade =
      pilot.points === null ? gradeByTargets(scenario, trial) : gradeOf(pilot.points === 1, pilot.points > 0);
    return { grade, text: describePilotResult(pilot) + (shots.length > 0 ? `, ${score}` : "") };
  }
  const damage = sum(shots.map((shot) => shot.damage));
  const isFull = scenario.goal !== "player" || damage >= FULL_DAMAGE * shots.length;
  return {
    grade: gradeOf(hits > 0 && hits === shots.length && isFull, hits > 0),
    text: `${score}, ${Math.round(damage)} damage`,
  };
}

/** The first trial with a fault, or else the first that fell short. */
export function trialToShow(scenario: Scenario, trials: readonly Trial[]): Trial | undefined {
  const fellShort = (trial: Trial): boolean =>
    trial.pilot ? verdictOf(scenario, trial).grade !== "passed" : trial.shots.some(({ isHit }) => !isHit);
  return trials.find(({ fault }) => fault) ?? trials.find(fellShort);
}
