import { describe, expect, test } from "vitest";
import { RatingTest } from "../../../game/lab/fights/rating-test.ts";
import { scoreOfRating } from "../../../game/lab/fights/ratings.ts";
import { upTo } from "../../../game/lab/statistics.ts";
import { randomFor, shareOf } from "../../support/simulation.ts";

const MARGIN = 30;
const MAPS = 3;

/** Each kind of round has a way to draw a score with a given mean, and that score's variance between equal mods. */
const duel = (random, mean, draws = 0) => {
  const draw = random.next();
  return draw < draws ? 0.5 : Number(draw < mean + draws / 2);
};
const ROUNDS = {
  "independent duels": [(random, mean) => (duel(random, mean) + duel(random, mean)) / 2, 1 / 8],
  "a seed that settles both duels": [duel, 1 / 4],
  "mostly draws": [(random, mean) => (duel(random, mean, 0.7) + duel(random, mean, 0.7)) / 2, 0.3 / 8],
};

function decide(nextRound, { margin = MARGIN, maps = MAPS, limit = 10_000 } = {}) {
  const rating = new RatingTest(margin);
  while (rating.verdict === "undecided" && rating.rounds < limit) {
    const scores = [];
    for (let map = 0; map < maps; map++) scores.push(nextRound(map));
    rating.add(scores);
  }
  return rating;
}

function simulate(kind, difference, runs) {
  const [random, mean] = [randomFor(`${kind} ${difference}`), scoreOfRating(difference)];
  return upTo(runs).map(() => {
    const rating = decide(() => ROUNDS[kind][0](random, mean));
    return { verdict: rating.verdict, rounds: rating.rounds };
  });
}

const meanRounds = (results) => results.reduce((total, { rounds }) => total + rounds, 0) / results.length;

/** What a two-sided test at 5% needs to find a difference of the margin 95% of the time, given the true variance. */
const fixedRounds = (variance) => ((1.96 + 1.645) ** 2 * variance) / (scoreOfRating(MARGIN) - 0.5) ** 2;

describe.each(Object.keys(ROUNDS))("with %s", (kind) => {
  const fixed = fixedRounds(ROUNDS[kind][1]);
  const tags = kind === "independent duels" ? [] : ["long"];

  test("equal mods are called different at most 5% of the time, in fewer duels than a fixed test takes", {
    tags,
  }, () => {
    const results = simulate(kind, 0, 3000);
    expect(shareOf(results, ({ verdict }) => verdict !== "same")).toBeLessThanOrEqual(0.05);
    expect(meanRounds(results)).toBeLessThan(0.85 * fixed);
  });

  test("a difference of the margin is missed at most 5% of the time, in fewer duels too", { tags }, () => {
    const [gains, losses] = [simulate(kind, MARGIN, 1500), simulate(kind, -MARGIN, 1500)];
    const missed =
      shareOf(gains, ({ verdict }) => verdict !== "better") + shareOf(losses, ({ verdict }) => verdict !== "worse");
    expect(missed / 2).toBeLessThanOrEqual(0.05);
    expect(meanRounds([...gains, ...losses])).toBeLessThan(0.75 * fixed);
  });

  test("half the margin, the slowest case, takes fewer duels, and three times the margin far fewer", { tags }, () => {
    expect(meanRounds(simulate(kind, MARGIN / 2, 1000))).toBeLessThan(fixed);
    expect(meanRounds(simulate(kind, 3 * MARGIN, 200))).toBeLessThan(0.25 * fixed);
  });
});

test.each([0, 50, 100, 300])(
  "the interval agrees with the verdict, and holds a true difference of %i",
  { tags: "long" },
  (truth) => {
    const [random, margin] = [randomFor(`interval ${truth}`), 100];
    const results = upTo(600).map(() => {
      const rating = decide(() => ROUNDS["independent duels"][0](random, scoreOfRating(truth)), { margin });
      return { verdict: rating.verdict, ...rating.estimate() };
    });
    const verdictOf = ([low, high]) =>
      low > 0 ? "better" : high < 0 ? "worse" : low >= -margin && high <= margin ? "same" : "undecided";
    expect(results.filter(({ verdict, interval }) => verdict !== verdictOf(interval))).toEqual([]);
    // An interval that is cut at the margin leaves out a difference of just the margin.
    const holds = ({ interval: [low, high] }) => low <= truth && truth < high;
    expect(shareOf(results, holds)).toBeGreaterThanOrEqual(0.95);
  },
);

test("scores that never vary end soon, with finite figures", () => {
  const [copy, wins, losses] = [0.5, 1, 0].map((score) => decide(() => score));
  expect([copy.verdict, wins.verdict, losses.verdict]).toEqual(["same", "better", "worse"]);
  expect([copy.rounds, wins.rounds, losses.rounds].map((rounds, at) => rounds <= (at ? 15 : 48))).toEqual([
    true,
    true,
    true,
  ]);
  expect(copy.estimate().difference).toBe(0);
  const { difference, interval } = wins.estimate();
  expect([interval[0] > 0, difference > interval[0], interval[1]]).toEqual([true, true, 1200]);
  expect(losses.estimate().difference).toBeCloseTo(-difference);
});

test("a mod that wins on the first maps and loses on the rest is not called better", () => {
  expect(decide((map) => Number(map < 32), { maps: 64 }).verdict).toBe("same");
});

test.each([1, 1000])("a margin of %i works", (margin) => {
  expect(decide(() => 1, { margin }).verdict).toBe("better");
  expect(decide(() => 0.5, { margin }).verdict).toBe("same");
});
