/** Compares entrants with the first, seed by seed. Luck that two entrants share on a seed drops out of the difference. */

import { recordFrom } from "#runtime";
import { isMoreBetter } from "../challenges/medals.ts";
import type { Difference, Differences, Figures, PairedDifferences } from "../results.ts";
import type { NamedScenario } from "../scenarios/scenario.ts";
import { FIGURE_NAMES, type FigureName } from "../scenarios/scenario-schema.ts";
import { intervalOfMean, mean, upTo } from "../statistics.ts";
import { FIGURE_OF_TRIAL } from "./trial-figures.ts";
import type { Trial } from "./trials.ts";

interface Plan {
  readonly scenarios: readonly NamedScenario[];
  readonly trials: number;
}

/** One entrant's trials of one scenario. */
interface Flown {
  readonly summary: Figures;
  readonly trials: readonly Trial[];
}

interface Standing {
  /** In the plan's order. */
  readonly scenarios: readonly Flown[];
}

/** Between equal mods, five differences all have one sign 6% of the time, whatever Student's t makes of their sizes. */
const MIN_DIFFERING = 6;
/** These count against an entrant that never fires or never hits. Any other figure needs data from both entrants. */
const OUTCOMES: readonly FigureName[] = ["hitRate", "timeToHit", "damage"];

function applies(name: FigureName, both: readonly Figures[]): boolean {
  const count = both.filter((figures) => figures[name] !== null).length;
  return count >= (OUTCOMES.includes(name) ? 1 : 2);
}

/** @param values For each seed, the entrant's figure less the first entrant's. */
export function differenceOf(name: FigureName, values: readonly number[]): Difference {
  if (values.length < 2) return { mean: mean(values), interval: null, verdict: "undecided" };
  const [low, high] = intervalOfMean(values);
  if (values.filter((value) => value !== 0).length < MIN_DIFFERING)
    return { mean: mean(values), interval: [Math.min(low, 0), Math.max(high, 0)], verdict: "undecided" };
  const verdict = low <= 0 && high >= 0 ? "undecided" : low > 0 === isMoreBetter(name) ? "better" : "worse";
  return { mean: mean(values), interval: [low, high], verdict };
}

function differencesFrom(first: Standing, standing: Standing, { scenarios, trials }: Plan): PairedDifferences {
  const byScenario = scenarios.map(({ name, scenario: { duration } }, index) => {
    const [own, other] = [standing.scenarios[index], first.scenarios[index]] as [Flown, Flown];
    const bySeed = recordFrom(FIGURE_NAMES, (figure) => {
      const figureOf = (flown: Flown, trial: number): number =>
        FIGURE_OF_TRIAL[figure](flown.trials[trial] as Trial, duration);
      const isKnown = applies(figure, [own.summary, other.summary]);
      return isKnown ? upTo(trials).map((trial) => figureOf(own, trial) - figureOf(other, trial)) : null;
    });
    return { name, bySeed };
  });
  // Scenarios may share seeds, so they are averaged for each trial and not taken as more samples.
  const differencesOver = (some: typeof byScenario): Differences =>
    recordFrom(FIGURE_NAMES, (figure) => {
      const lists = some.map(({ bySeed }) => bySeed[figure]).filter((list) => list !== null);
      if (lists.length === 0) return null;
      const values = upTo(trials).map((trial) => mean(lists.map((list) => list[trial] as number)));
      return differenceOf(figure, values);
    });
  return {
    overall: differencesOver(byScenario),
    scenarios: byScenario.map((one) => ({ name: one.name, ...differencesOver([one]) })),
  };
}

/** In the order of the standings, with null for the first. */
export function pairedDifferences(plan: Plan, standings: readonly Standing[]): (PairedDifferences | null)[] {
  return standings.map((standing, index) =>
    index === 0 ? null : differencesFrom(standings[0] as Standing, standing, plan),
  );
}
