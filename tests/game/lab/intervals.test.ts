import { expect, test } from "vitest";
import { winRecordOf } from "../../../game/lab/fights/pairs.ts";
import { intervalOfMean, upTo, wilsonInterval } from "../../../game/lab/statistics.ts";
import { differenceOf } from "../../../game/lab/trials/differences.ts";
import { openLab } from "../../../game/scripting/lab.ts";
import { EQUAL_SHAPES, randomFor, shareOf } from "../../support/simulation.ts";

test.each([
  [2, 12.706],
  [5, 2.776],
  [6, 2.571],
  [10, 2.262],
  [31, 2.042],
  [1001, 1.962],
])("the interval of a mean of %i values uses Student's t of %f", (count, t) => {
  // One value of `count` among zeros has a mean of 1 and a standard error of 1.
  const [low, high] = intervalOfMean(upTo(count).map((index) => (index === 0 ? count : 0)));
  expect([1 - low, high - 1]).toEqual([expect.closeTo(t, 2), expect.closeTo(t, 2)]);
});

test.each([2, 3, 5, 10, 40])("with %i trials, a difference between equal mods seldom looks clear", (trials) => {
  for (const [name, draw] of Object.entries(EQUAL_SHAPES).filter(([name]) => !name.startsWith("skewed"))) {
    const random = randomFor(name);
    const results = upTo(2000).map(() =>
      differenceOf(
        "damage",
        upTo(trials).map(() => draw(random)),
      ),
    );
    expect(
      shareOf(results, ({ verdict }) => verdict !== "undecided"),
      name,
    ).toBeLessThan(0.06);
  }
});

test("a clear difference is better or worse according to its figure", () => {
  const values = [3, 4, 5, 3, 4, 5];
  expect(["damage", "effort"].map((name) => differenceOf(name, values).verdict)).toEqual(["better", "worse"]);
  expect(differenceOf("damage", [80])).toEqual({ mean: 80, interval: null, verdict: "undecided" });
});

test("compare gives each entrant's difference from the first, seed by seed", async () => {
  const options = { scenarios: ["weaving", "crossing"], trials: 8 };
  const [first, lead, copy] = (await openLab().compare(["dumbfire", "lead", "dumbfire"], options)).results;
  expect(first.difference).toBeNull();
  const { overall, scenarios } = lead.difference;
  expect(overall.damage).toMatchObject({
    mean: expect.closeTo(lead.overall.damage - first.overall.damage),
    verdict: "better",
  });
  expect([overall.effort.verdict, overall.damageDealt]).toEqual(["worse", null]);
  expect(scenarios.map(({ name, hitRate }) => [name, hitRate.mean])).toEqual(
    lead.scenarios.map(({ name, hitRate }, at) => [name, expect.closeTo(hitRate - first.scenarios[at].hitRate)]),
  );
  // The miss varies from seed to seed, so only a paired interval can have no width.
  expect(copy.difference.overall.missDistance).toEqual({ mean: 0, interval: [0, 0], verdict: "undecided" });
});

const isDecided = ({ interval: [low, high] }) => low > 0.5 || high < 0.5;

test.each([0, 0.5, 1])("a plain fight allows for a share of %f of seeds settling both duels", (share) => {
  const random = randomFor(`rounds ${share}`);
  const duel = () => ({ points: Number(random.next() < 0.5) });
  const round = () => (random.next() < share ? Array(2).fill(duel()) : [duel(), duel()]);
  const fights = upTo(2000).map(() => upTo(48).flatMap(round));
  // With every duel taken as independent, the last of these is decided 19% of the time.
  expect(shareOf(fights, (sides) => isDecided(winRecordOf(sides)))).toBeLessThan(0.07);
});

test("a plain fight's interval is never narrower than that of independent duels, and two rounds decide nothing", () => {
  const sides = (...points) => points.map((one) => ({ points: one }));
  expect(winRecordOf(upTo(48).flatMap(() => sides(1, 0))).interval).toEqual(wilsonInterval(48, 96));
  expect(isDecided(winRecordOf(sides(1, 1, 1, 1)))).toBe(false);
});
