import { describe, expect, test } from "vitest";
import { PairedTest } from "../../../game/lab/sequential-test.ts";
import { upTo } from "../../../game/lab/statistics.ts";
import { discrete, EQUAL_SHAPES, normalWith, randomFor, shareOf } from "../../support/simulation.ts";

/** Looks after every difference, as the page does, and returns the estimate that it stops on. */
function measure(limit, next) {
  const paired = new PairedTest(limit);
  for (let index = 0; ; index++) {
    paired.add(next(index));
    const { estimate } = paired;
    if (estimate.verdict !== "undecided" || estimate.count === limit) return estimate;
  }
}

function simulate(name, draw, limit) {
  const random = randomFor(`${name} ${limit}`);
  return upTo(limit > 500 ? 1000 : 2000).map(() => measure(limit, () => draw(random)));
}

const isCalled = ({ verdict }) => verdict === "better" || verdict === "worse";
const LIMITS = [40, 200, 2000];

describe.each(LIMITS)("with a look after each of %i differences", (limit) => {
  const tags = limit > 500 ? ["long"] : [];

  test.each(Object.entries(EQUAL_SHAPES))(
    "%s: equal mods are called different under one time in twenty",
    { tags },
    (name, draw) => {
      const results = simulate(name, draw, limit);
      expect(shareOf(results, isCalled)).toBeLessThan(0.05);
      const leavesOutZero = ({ interval }) => interval !== null && (interval[0] > 0 || interval[1] < 0);
      expect(results.filter((result) => isCalled(result) !== leavesOutZero(result))).toEqual([]);
    },
  );

  test.each([
    ["a small gain", normalWith(0.2), 0.2],
    ["a large loss", normalWith(-1), -1],
    ["hits gained in three seeds of four", discrete([1, 0.75]), 0.75],
    ["a rare gain", discrete([100, 0.1]), 10],
    ["a skewed gain", (random) => EQUAL_SHAPES["skewed (exponential)"](random) + 0.3, 0.3],
  ])("the interval that it stops on holds the true mean: %s", { tags }, (name, draw, truth) => {
    const results = simulate(name, draw, limit).filter(({ interval }) => interval);
    expect(shareOf(results, ({ interval: [low, high] }) => low <= truth && truth <= high)).toBeGreaterThan(0.95);
  });
});

test.each([
  ["the same gain on every seed", () => 80],
  ["15 hits gained in 20", (index) => Number(index % 4 !== 0)],
  ["a gain in every round", (index) => (index % 2 ? 0.5 : 1)],
  ["a tiny, steady gain", (index) => 1e-7 * (10 + (index % 3))],
])("a plain gain is called within 20 differences, and so is its loss: %s", (_, next) => {
  for (const limit of LIMITS) {
    const [gain, loss] = [measure(limit, next), measure(limit, (index) => -next(index))];
    expect([gain.verdict, loss.verdict, loss.count]).toEqual(["better", "worse", gain.count]);
    expect(gain.count).toBeLessThanOrEqual(20);
  }
});

test("a change that touches no seed is the same, and one that touches any is not", () => {
  expect(measure(40, () => 0)).toEqual({ verdict: "same", count: 40, difference: 0, interval: [0, 0] });
  expect(measure(200, () => 0)).toMatchObject({ verdict: "same", count: 60 });
  expect(measure(2000, () => 0)).toMatchObject({ verdict: "same", count: 500 });
  expect(measure(20, () => 0)).toMatchObject({ verdict: "undecided", interval: null });
  expect(measure(40, (index) => Number(index === 3))).toMatchObject({ verdict: "undecided", count: 40 });
});

test("there is an interval from the tenth difference", () => {
  expect(new PairedTest(40).estimate).toEqual({ verdict: "undecided", count: 0, difference: 0, interval: null });
  expect(measure(9, (index) => index).interval).toBeNull();
  expect(measure(10, (index) => index).interval.map(Number.isFinite)).toEqual([true, true]);
});

test("a difference that is not a number is refused", () => {
  expect(() => new PairedTest(40).add(Number.NaN)).toThrow(/must be finite/);
});
