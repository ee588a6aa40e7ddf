/** What a tuning tries to improve: a figure over scenarios, or wins against another mod. */

import type { ParamValues } from "#runtime";
import type { Entrant } from "../../sim/setup.ts";
import { isMoreBetter } from "../challenges/medals.ts";
import { DUEL, type Fighter, type Side } from "../fights/duel.ts";
import { roundOf, type Venue } from "../fights/league.ts";
import { winRecordOf } from "../fights/pairs.ts";
import type { Figures, WinRecord } from "../results.ts";
import type { FigureName } from "../scenarios/scenario-schema.ts";
import { mean, sum, upTo } from "../statistics.ts";
import { type Comparison, runComparison, type Standing } from "../trials/comparison.ts";
import { throttleRateOf } from "../trials/throttling.ts";
import { FIGURE_OF_TRIAL } from "../trials/trial-figures.ts";
import type { Trial } from "../trials/trials.ts";
import type { Workers } from "../workers.ts";

export interface Score {
  /** Compared in order, and higher is better. */
  readonly fitness: readonly number[];
  /** Ranks equal fitnesses, which gives the search a slope where nothing hits yet. */
  readonly tieBreak: number;
  /** The figure for each seed. Two scores from one call have the same seeds, so they can be compared in pairs. */
  readonly bySeed: readonly number[];
  readonly figures: Figures | (WinRecord & Pick<Figures, "throttleRate" | "faults">);
  readonly fault: string | undefined;
  /** The first fault of a borrowed pilot, which does not count against the values. */
  readonly pilotFault?: string | undefined;
}

/** `offset` is added to the first seed. */
export interface Seeds {
  readonly offset: number;
  readonly count: number;
}

export interface Objective {
  readonly figure: FigureName;
  /** What a seed is flown as. A scenario with a frag limit is a match too. */
  readonly unit: "trials" | "matches";
  readonly isMoreBetter: boolean;
  /** How many trials or matches one seed takes. */
  readonly flightsPerSeed: number;
  /** How many seeds suit one generation, and the report. */
  readonly usualSeeds: { readonly search: number; readonly report: number };
  /** Flies each candidate through the same seeds. The first candidate must be the starting values. */
  score(candidates: readonly ParamValues[], seeds: Seeds, workers: Workers): Promise<Score[]>;
}

const TRIAL_SEEDS = { search: 16, report: 200 };
const MATCH_SEEDS = { search: 2, report: 48 };

/** @param plan Its first entrant is the mod to tune. */
export function figureObjective(figure: FigureName, plan: Comparison): Objective {
  const { mod } = plan.entrants[0] as Entrant;
  const bySeedOf = ({ scenarios }: Standing, wanted: FigureName, count: number): number[] =>
    upTo(count).map((seed) =>
      mean(
        plan.scenarios.map(({ scenario }, index) =>
          FIGURE_OF_TRIAL[wanted](scenarios[index]?.trials[seed] as Trial, scenario.duration),
        ),
      ),
    );
  const { length } = plan.scenarios;
  const isMatch = plan.scenarios.some(({ scenario }) => scenario.fragLimit);
  // A seed of a scenario is one match, where a seed against a mod is two.
  const { search, report } = isMatch ? { search: 2 * MATCH_SEEDS.search, report: 2 * MATCH_SEEDS.report } : TRIAL_SEEDS;
  return {
    figure,
    unit: isMatch ? "matches" : "trials",
    isMoreBetter: isMoreBetter(figure),
    flightsPerSeed: length,
    usualSeeds: { search: Math.max(1, Math.round(search / length)), report: Math.max(40, Math.ceil(report / length)) },
    async score(candidates, { offset, count }, workers) {
      const scenarios = plan.scenarios.map(({ scenario, ...rest }) => ({
        ...rest,
        scenario: { ...scenario, seed: (plan.seed ?? scenario.seed) + offset },
      }));
      const entrants = candidates.map((params) => ({ mod, params }));
      const standings = await runComparison({ ...plan, scenarios, entrants, trials: count, seed: undefined }, workers);
      // A rocket that does nothing has the least effort and ops, so those two are never bought with hits.
      const hitsToKeep = figure === "effort" || figure === "opsPerTick" ? (standings[0]?.overall.hits ?? 0) : 0;
      return standings.map((standing): Score => {
        const { overall: figures } = standing;
        const bySeed = bySeedOf(standing, figure, count);
        return {
          fitness: [
            -figures.faults,
            Math.min(figures.hits, hitsToKeep),
            mean(bySeed) * (isMoreBetter(figure) ? 1 : -1),
          ],
          tieBreak: -mean(bySeedOf(standing, "missDistance", count)),
          bySeed,
          figures,
          fault: standing.scenarios.flatMap(({ trials }) => trials.flatMap(({ fault }) => fault ?? []))[0],
        };
      });
    },
  };
}

export function winObjective([subject, opponent]: readonly [Fighter, Fighter], venue: Venue, seed: number): Objective {
  const scoreOf = (rounds: readonly Side[][]): Score => {
    const sides = rounds.flat();
    const faults = sides.flatMap(({ fault }) => fault ?? []);
    // A few matches give few wins to count, and the margins of frags tell much more.
    const merit = sum(sides.map(({ points, lead }) => points + lead / DUEL.fragLimit));
    return {
      fitness: [-faults.length, merit],
      tieBreak: 0,
      bySeed: rounds.map((round) => winRecordOf(round).winRate),
      figures: { ...winRecordOf(sides), throttleRate: throttleRateOf(sides), faults: faults.length },
      fault: faults[0],
      pilotFault: sides.flatMap(({ pilot }) => pilot?.fault ?? [])[0],
    };
  };
  return {
    figure: "winRate",
    unit: "matches",
    isMoreBetter: true,
    flightsPerSeed: 2,
    usualSeeds: MATCH_SEEDS,
    async score(candidates, { offset, count }, workers) {
      const duels = candidates.flatMap((values) =>
        upTo(count).flatMap((round) => roundOf({ ...subject, values }, opponent, venue, offset + round, seed)),
      );
      const results = await workers.all(duels.map((duel) => ({ kind: "duel", duel }) as const));
      // The subject has seat 0 in the first duel of a round, and seat 1 in the second.
      const roundAt = (index: number): Side[] => [0, 1].map((seat) => results[2 * index + seat]?.sides[seat] as Side);
      return candidates.map((_, candidate) => scoreOf(upTo(count).map((round) => roundAt(candidate * count + round))));
    },
  };
}
