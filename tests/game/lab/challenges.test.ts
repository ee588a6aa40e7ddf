import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tryLoad } from "#runtime";
import { DiskStore } from "../../../game/disk/disk-store.ts";
import { LADDER, ladder } from "../../../game/lab/challenges/ladder.ts";
import { answerTo, beats, medalFor, seedsOf } from "../../../game/lab/challenges/medals.ts";
import { hasOpenPilot, parseScenario } from "../../../game/lab/scenarios/scenario.ts";
import { runTrial, summarise } from "../../../game/lab/trials/trials.ts";
import { cli } from "../../support/cli.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";
import { ROOT, tempFolder } from "../../support/folders.ts";

const challenges = ladder();
const forPilots = challenges.filter(({ scenario }) => hasOpenPilot(scenario));
const forRockets = challenges.filter((entry) => !forPilots.includes(entry));
const solutions = new DiskStore({ mods: join(ROOT, "tests/solutions") });

function medalOf({ scenario }, mod) {
  const trials = seedsOf(scenario).map((seed) => runTrial(engine, scenario, (id) => shipped[id], { mod }, seed));
  const figures = summarise(trials);
  return { medal: medalFor(scenario.challenge, figures), faults: figures.faults };
}

describe("the ladder", { tags: ["long"] }, () => {
  test.each(challenges)("$name: the starter flies and earns nothing, and the reference earns gold", (entry) => {
    expect(medalOf(entry, modOf(answerTo(entry).starter))).toEqual({ medal: null, faults: 0 });
    expect(medalOf(entry, solutions.find(entry.name))).toEqual({ medal: "gold", faults: 0 });
  });

  test.each(Object.keys(shipped))(
    "%s earns gold on at most a third of the rockets' challenges, and on none of the last three",
    (id) => {
      const isGold = (entry) => medalOf(entry, shipped[id]).medal === "gold";
      expect(forRockets.slice(-3).map(isGold)).toEqual([false, false, false]);
      // A challenge counts as gold until it is flown, so the flying can stop once the rest could all be gold.
      let atMost = forRockets.length - 3;
      for (const entry of forRockets.slice(0, -3)) if (atMost > forRockets.length / 3 && !isGold(entry)) atMost--;
      expect(atMost).toBeLessThanOrEqual(forRockets.length / 3);
    },
  );

  test.each(Object.keys(shipped).filter((id) => tryLoad(engine, shipped[id]).hasPilot))(
    "%s earns gold on none of the pilots' lessons",
    (id) => {
      const lessons = forPilots.filter(({ scenario }) => !scenario.fragLimit);
      expect(lessons.filter((entry) => medalOf(entry, shipped[id]).medal === "gold").map(({ name }) => name)).toEqual(
        [],
      );
    },
  );

  test("flying to where the first seed's target was hit earns nothing", () => {
    const medals = forRockets.map((entry) => {
      const mod = solutions.find(entry.name);
      const { paths } = runTrial(engine, entry.scenario, (id) => shipped[id], { mod }, entry.scenario.seed, true);
      const [x, y] = paths.rockets.find(({ isUnderTest }) => isUnderTest).points.slice(-2);
      return medalOf(entry, modOf(guidance(`launch({ rocket }) { rocket.steerTo(vec(${x}, ${y})); }`))).medal;
    });
    expect(medals).toEqual(forRockets.map(() => null));
  });

  test("every starter passes check", async () => {
    const home = tempFolder(
      Object.fromEntries(challenges.map((entry) => [`mods/${entry.name}.ts`, answerTo(entry).starter])),
    );
    const { stdout } = await cli(home, "check");
    expect(stdout.trim().split("\n").sort()).toEqual(
      Object.keys(LADDER)
        .map((name) => `${name}: ok`)
        .sort(),
    );
  });
});

const medals = { bronze: { damage: { min: 50 } }, silver: { damage: { min: 90 } }, gold: { timeToHit: { max: 2 } } };
const own = (challenge = {}, more = {}) => ({
  format: 1,
  extends: "crossing",
  trials: 5,
  challenge: { title: "Mine", brief: "Hit it.", medals, ...challenge },
  ...more,
});

test.each([
  [{ damage: 49, timeToHit: 1 }, null],
  [{ damage: 50, timeToHit: 1 }, "bronze"],
  [{ damage: 90, timeToHit: null }, "silver"],
  [{ damage: 90, timeToHit: 2 }, "gold"],
  [{ damage: 100, timeToHit: 1, faults: 1 }, null],
])("%j earns %s", (figures, medal) => {
  expect(medalFor({ medals }, { shots: 1, faults: 0, ...figures })).toBe(medal);
});

test("a personal best needs a medal, and no figure makes up for a lower one", () => {
  const better = ([medal, value], [oldMedal, old]) =>
    beats({ best: "effort" }, { medal, value }, { medal: oldMedal, value: old });
  expect([
    better([null, 1], [null, null]),
    better(["bronze", 1], ["gold", 9]),
    better(["gold", 9], ["gold", 9]),
    better(["gold", 8], ["gold", 9]),
    better(["silver", 9], ["bronze", 1]),
  ]).toEqual([false, false, false, true, true]);
});

test.each([
  [own({ medals: { ...medals, gold: {} } }), '"challenge.medals.gold" needs a target'],
  [own({ medals: { ...medals, gold: { hitRate: { min: 90 } } } }), "not a percentage"],
  [own({ medals: { ...medals, gold: { damge: { min: 1 } } } }), 'Did you mean "damage"?'],
  [own({ brief: "x".repeat(1001) }), "over the limit of 1000"],
  [own({}, { trials: 401 }), "a challenge's limit is 400"],
  [own({}, { shots: [{ by: "shooter", mod: "lead" }] }), 'needs a shot with no "mod"'],
])("a mistaken challenge is refused: %#", (json, message) => {
  expect(() => parseScenario(json)).toThrow(message);
});

test("the command lists, briefs, starts and scores a challenge of the ladder or of a pack", {
  tags: ["long"],
}, async () => {
  const home = tempFolder({
    "mods/friend/mod.json": { api: 1 },
    "mods/friend/main.ts": guidance(""),
    "mods/friend/scenarios/dare.json": own({ title: "\u001b[2JMine", starter: `${guidance("")}\n// Begin here.` }),
  });
  const listed = (await cli(home, "challenge")).stdout;
  expect([...listed.matchAll(/^(\S+) +(?:classic|advanced|standoff)/gm)].map(([, name]) => name)).toEqual([
    ...Object.keys(LADDER),
    "friend/dare",
  ]);
  const brief = (await cli(home, "challenge", "First-Turn", "friend/dare", "--hints", "1")).stdout;
  expect([/Hint 1/.test(brief), /Hint 2/.test(brief), brief.includes("\u001b")]).toEqual([true, false, false]);

  await cli(home, "new", "try", "--challenge", "friend/dare");
  const scored = async (mod) =>
    JSON.parse((await cli(home, "challenge", "leading", "friend/dare", "--mod", mod, "--json")).stdout);
  expect((await scored("try")).results.map(({ medal }) => medal)).toEqual([null, null]);
  expect(await scored("lead")).toMatchObject({
    format: 1,
    results: [
      { name: "leading", ruleset: "classic", medal: "gold", figures: { shots: 40 } },
      { name: "friend/dare", ruleset: "classic", medal: "gold", figures: { shots: 5 } },
    ],
  });
  expect((await cli(home, "run", "orbit", "--mod", "lead")).status).toBe(0);
  expect(await cli(home, "challenge", "orbti")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"orbit"'),
  });
});
