// A plan is a list of turns, one for each leg of the next three seconds.
import { clamp } from "rocketthink/sdk";

const LEGS = 10;
const LEG_SECONDS = 0.3;

export interface Plan {
  readonly turns: Float64Array;
  /** How long each leg lasts. The first is being flown, and so is shorter. */
  readonly durations: Float64Array;
  /** How many of the legs make a difference. */
  legsToVary: number;
}

export const straightPlan = (): Plan => ({
  turns: new Float64Array(LEGS),
  durations: new Float64Array(LEGS).fill(LEG_SECONDS),
  legsToVary: LEGS,
});

/** Takes the time that has passed off the front of the plan, and adds a straight leg for each that is over. */
export function moveOn({ turns, durations }: Plan, elapsed: number): void {
  let left = (durations[0] ?? 0) - elapsed;
  for (; left < 0.005; left += LEG_SECONDS) turns.copyWithin(0, 1).fill(0, -1);
  durations[0] = left;
}

/** Returns many plans' turns, one plan after another. The first is unchanged, so the best so far is never lost. */
export function variationsOf({ turns, legsToVary }: Plan, count: number, maxAccel: number): Float64Array {
  const all = new Float64Array(count * LEGS);
  all.set(turns);
  for (let first = LEGS; first < all.length; first += LEGS) {
    all.set(turns, first);
    // Cubing makes most changes small, to refine the plan, and a few large, to find another way.
    const change = (2 * Math.random() - 1) ** 3 * 2 * maxAccel;
    const early = Math.floor(Math.random() * legsToVary);
    all[first + early] = clamp((turns[early] ?? 0) + change, -maxAccel, maxAccel);
    // Turning back later moves the path sideways, where one turn alone would swing all the rest of it round.
    const late = early + 1 + Math.floor(Math.random() * 5);
    if (late < LEGS) all[first + late] = clamp((turns[late] ?? 0) - change * 2 * Math.random(), -maxAccel, maxAccel);
  }
  return all;
}

export function adopt(plan: Plan, variations: Float64Array, index: number, secondsThatMatter: number): void {
  plan.turns.set(variations.subarray(index * LEGS, (index + 1) * LEGS));
  plan.legsToVary = Math.min(LEGS, 1 + Math.ceil(secondsThatMatter / LEG_SECONDS));
}
