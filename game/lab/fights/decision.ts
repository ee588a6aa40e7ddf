/** Plays rounds between a new fighter and an old one until a sequential test has its verdict. */

import type { Decision, Interval, LeagueResult, WinRecord } from "../results.ts";
import { mean } from "../statistics.ts";
import type { Workers } from "../workers.ts";
import type { Duel, DuelResult } from "./duel.ts";
import { type League, type LeagueOptions, playLeague } from "./league.ts";
import { RatingTest } from "./rating-test.ts";
import { scoreOfRating } from "./ratings.ts";

export const DEFAULT_MARGIN = 30;
export const MAX_MARGIN = 1000;

export interface Fight extends League {
  /** Present if the fight is to stop once it is decided. `rounds` is then the most that it may play. */
  readonly question?: Pick<Decision, "labels" | "margin"> | undefined;
}

export interface FightOptions extends Pick<LeagueOptions, "onReplay"> {
  /** While a question is being decided, is told the duels so far and the new fighter's win rate in them. */
  readonly onScore?: (duels: number, winRate: number) => void;
}

/** An interval for a fixed number of rounds does not hold for a fight that stopped on its result, so it is replaced. */
function withDecision(result: LeagueResult, decision: Decision): LeagueResult {
  const [low, high] = [scoreOfRating(decision.interval[0]), scoreOfRating(decision.interval[1])];
  const intervalOf = (label: string, { winRate }: WinRecord): Interval => {
    const [from, to] = label === decision.labels[0] ? [low, high] : [1 - high, 1 - low];
    return [Math.min(from, winRate), Math.max(to, winRate)];
  };
  const isDecided = decision.verdict === "better" || decision.verdict === "worse";
  return {
    ...result,
    standings: result.standings.map((standing, index) => ({
      ...standing,
      interval: intervalOf(standing.label, standing),
      places: isDecided ? [index + 1, index + 1] : [1, 2],
    })),
    pairs: result.pairs.map((pair) => ({ ...pair, interval: intervalOf(pair.labels[0], pair), isDecided })),
    decision,
  };
}

export async function playFight(fight: Fight, workers: Workers, options: FightOptions = {}): Promise<LeagueResult> {
  const { question } = fight;
  if (!question) return playLeague(fight, workers, options);
  const test = new RatingTest(question.margin);
  const points: number[] = [];
  let total = 0;
  const onDuel = ({ sides }: DuelResult, { fighters }: Duel): void => {
    const won = sides[fighters[0].label === question.labels[0] ? 0 : 1].points;
    const duels = points.push(won);
    total += won;
    options.onScore?.(duels, total / duels);
    if (duels % (2 * fight.maps.length) !== 0 && duels < 2 * fight.rounds) return;
    const scores: number[] = [];
    for (let at = 2 * test.rounds; at < duels; at += 2) scores.push(mean(points.slice(at, at + 2)));
    test.add(scores);
  };
  const isEnough = (): boolean => test.verdict !== "undecided";
  const result = await playLeague(fight, workers, { ...options, onDuel, isEnough });
  return withDecision(result, { verdict: test.verdict, duels: points.length, ...test.estimate(), ...question });
}
