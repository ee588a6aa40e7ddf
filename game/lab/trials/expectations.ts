/** Judges trials against what a scenario expects. */
import type { Scenario } from "../scenarios/scenario.ts";
import { type Bounds, FIGURE_NAMES, isRate } from "../scenarios/scenario-schema.ts";
import { isPiloted, summarise, type Trial } from "./trials.ts";

const DEFAULT_TRIALS = 20;

/** Returns how many trials to fly. A scenario with no ranges, bots, pilots, noise or flares needs only one trial. */
export function trialsFor({ trials, players, shots, rules }: Scenario): number {
  const hasChance = rules.positionNoise + rules.rangeNoise + rules.velocityNoise + rules.flareLifetime > 0;
  return (
    trials ?? (hasChance || /"min":|"type":"(bot|pilot)"/.test(JSON.stringify([players, shots])) ? DEFAULT_TRIALS : 1)
  );
}

/** A figure that could not be measured is within no bound. */
export function isWithin(value: number | null, { min, max }: Bounds["damage"] = {}): boolean {
  if (min === undefined && max === undefined) return true;
  return value !== null && value >= (min ?? value) && value <= (max ?? value);
}

/** Returns a sentence for each expectation that is not met. A fault always fails. */
export function unmetExpectations({ expect }: Scenario, trials: readonly Trial[]): string[] {
  const summary = summarise(trials);
  const unmet: string[] = [];
  const faulty = trials.find(({ fault }) => fault);
  if (faulty) unmet.push(`With seed ${faulty.seed}: ${faulty.fault}`);
  if (summary.shots === 0 && !isPiloted(summary))
    unmet.push('No shot was flown by this mod. Leave out a shot\'s "mod" to have it tested.');
  for (const name of FIGURE_NAMES) {
    const { min, max } = expect[name] ?? {};
    const value = summary[name];
    const actual = value === null ? "could not be measured" : `is ${Number(value.toPrecision(4))}`;
    const hint = isRate(name) && (min ?? 0) > 1 ? " It is a fraction from 0 to 1, not a percentage." : "";
    if (!isWithin(value, { min })) unmet.push(`${name} ${actual}, and should be at least ${min}.${hint}`);
    if (!isWithin(value, { max })) unmet.push(`${name} ${actual}, and should be at most ${max}.`);
  }
  for (const name of ["end", "victim"] as const) {
    const wrong = trials.flatMap(({ seed, shots }) =>
      shots.filter((shot) => shot[name] !== expect[name]).map((shot) => ({ seed, value: shot[name] })),
    );
    if (expect[name] !== undefined && summary.shots === 0 && isPiloted(summary))
      unmet.push(`${name} could not be checked, since no shot was fired and ended.`);
    const [first] = wrong;
    if (expect[name] === undefined || !first) continue;
    unmet.push(
      `${name} should be ${JSON.stringify(expect[name])}, and is not for ${wrong.length} of ${summary.shots} shots. With seed ${first.seed} it is ${JSON.stringify(first.value)}.`,
    );
  }
  return unmet;
}
