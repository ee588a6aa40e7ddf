/** Each figure as one number for one trial, so that two entrants can be compared seed by seed. */

import { recordFrom } from "#runtime";
import { type FigureName, PILOT_FIGURES } from "../scenarios/scenario-schema.ts";
import { mean } from "../statistics.ts";
import { PILOT_FIGURE_OF, type Trial, ticksServed } from "./trials.ts";

/** The miss of a pilot that fires no shot, which would otherwise be the most accurate. */
const MISS_OF_NO_SHOT = 10_000;

const meanOr = (values: readonly number[], worst: number): number => (values.length > 0 ? mean(values) : worst);

/** Each figure for one trial. A miss counts as taking the whole duration, or never hitting would be the quickest. */
export const FIGURE_OF_TRIAL: Record<FigureName, (trial: Trial, duration: number) => number> = {
  damage: ({ shots }: Trial) => mean(shots.map(({ damage }) => damage)),
  hitRate: ({ shots }: Trial) => mean(shots.map(({ isHit }) => Number(isHit))),
  missDistance: ({ shots }: Trial) =>
    meanOr(
      shots.map(({ missDistance }) => missDistance ?? 0),
      MISS_OF_NO_SHOT,
    ),
  timeToHit: ({ shots }: Trial, duration: number) =>
    meanOr(
      shots.map(({ isHit, time }) => (isHit ? time : duration)),
      duration,
    ),
  effort: ({ shots }: Trial) => mean(shots.map(({ effort }) => effort)),
  opsPerTick: (trial: Trial) => trial.ops / (ticksServed(trial) || 1),
  ...recordFrom(
    PILOT_FIGURES,
    (name) =>
      ({ pilot }: Trial) =>
        (pilot && PILOT_FIGURE_OF[name](pilot)) ?? 0,
  ),
};
