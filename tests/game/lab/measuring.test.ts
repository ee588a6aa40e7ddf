import { expect, test } from "vitest";
import { PageFinder } from "../../../game/client/worker/page-finder.ts";
import { ladder } from "../../../game/lab/challenges/ladder.ts";
import { playLeague } from "../../../game/lab/fights/league.ts";
import { measure } from "../../../game/lab/measuring/measurement.ts";
import { planComparison } from "../../../game/lab/requests/compare.ts";
import { planFight } from "../../../game/lab/requests/fight.ts";
import { OutcomeCache, planMeasuring } from "../../../game/lab/requests/measure.ts";
import { runComparison } from "../../../game/lab/trials/comparison.ts";
import { runScenario } from "../../../game/lab/trials/run.ts";
import { ownThread, Workers } from "../../../game/lab/workers.ts";
import { loadEngine, Random } from "../../../runtime/internal.ts";
import { guidance, shipped } from "../../support/fly.ts";

const engine = await loadEngine();
const finder = new PageFinder();
finder.change(Object.values(shipped).map((mod) => ({ type: "changed", mod })));
const lab = { engine, finder };
const workers = new Workers(ownThread(engine));

const version = (members) => ({ mod: { id: "ace", files: { "ace.ts": guidance(members) } } });
const STEER = `const target = rocket.nearest();
  if (target) rocket.steerTo(target.position.addScaled(target.velocity, target.distance / rocket.speed));`;
const leadsIf = (condition) =>
  version(`airframe: { speed: 600 }, state: () => ({ luck: Math.random() }),
    tick({ rocket, state }) { if (!(${condition})) return; ${STEER} }`);
const [GOOD, BAD] = [leadsIf("true"), leadsIf("false")];

const planFor = (entrant, baseline, { cache, ...rest } = {}) =>
  planMeasuring(
    lab,
    { entrant, baseline, objective: { scenarios: ["crossing"] }, firstFreshSeed: 5000, ...rest },
    cache,
  );
const measured = async (...args) => measure(await planFor(...args), workers);

test("a plain gain is called within a few fresh seeds, and the fixed seeds give compare's figures", async () => {
  const { fresh, fixed, regressions, isUnconfirmed } = await measured(GOOD, BAD);
  expect(fresh.verdict).toBe("better");
  expect(fresh.count).toBeLessThanOrEqual(20);
  expect(fresh.interval[0]).toBeGreaterThan(0);
  expect([regressions, isUnconfirmed]).toEqual([[], false]);
  const plan = await planComparison(lab, { entrants: [GOOD, BAD], scenarios: ["crossing"] });
  const [good, bad] = await runComparison(plan, workers);
  expect([fixed.figures, fixed.before]).toEqual([good.overall, bad.overall.damage]);
});

test("a loss is called, in the figure's own sign, and each seed that got worse flies so again", async () => {
  const objective = { scenarios: ["crossing", "weaving"], figure: "missDistance" };
  const { fresh, regressions } = await measured(BAD, GOOD, { objective });
  expect(fresh.verdict).toBe("worse");
  expect(fresh.interval[0]).toBeGreaterThan(0);
  expect(regressions).toHaveLength(5);
  for (const { name, seed, before, after } of regressions) {
    const [flown] = await runComparison(
      await planComparison(lab, { entrants: [BAD], scenarios: [name], seed, trials: 1 }),
      workers,
    );
    expect(flown.overall.missDistance).toBe(after);
    expect(after).toBeGreaterThan(before);
  }
});

test("a mod that is fitted to the fixed seeds is not called better", async () => {
  const mod = finder.compile(version("launch() { console.log(Math.random()); }").mod);
  const lucks = Array.from({ length: 40 }, (_, index) => {
    const options = { entrant: { mod }, seed: 1 + index, stopEarly: true };
    return runScenario(engine, finder.scenario("crossing"), finder.mod, options).logs[0].text;
  });
  const { fixed, fresh, isUnconfirmed } = await measured(leadsIf(`[${lucks}].includes(state.luck)`), BAD);
  expect(fixed.value).toBeGreaterThan(fixed.before + 80);
  expect(fresh.verdict).not.toBe("better");
  expect(isUnconfirmed).toBe(true);
});

test("less effort is no gain if it costs hits", async () => {
  const objective = { scenarios: ["crossing"], figure: "effort" };
  expect(await measured(BAD, GOOD, { objective })).toMatchObject({
    figure: "hitRate",
    isCostSetAside: true,
    fresh: { verdict: "worse" },
  });
});

test("where damage cannot tell two versions apart, the time to hit or the miss does", async () => {
  const slow = version(`airframe: { speed: 450 }, tick({ rocket }) { ${STEER} }`);
  const wild = version("airframe: { speed: 600 }, tick({ rocket }) { rocket.turn(-200); }");
  expect(await measured(GOOD, slow)).toMatchObject({ figure: "timeToHit", fresh: { verdict: "better" } });
  expect(await measured(wild, BAD)).toMatchObject({ figure: "missDistance", fresh: { verdict: "worse" } });
  const objective = { scenarios: ["crossing"], figure: "damage" };
  expect(await measured(GOOD, slow, { objective })).toMatchObject({ figure: "damage", fresh: { verdict: "same" } });
});

test("a challenge is measured by the first target that is still to be met", async () => {
  const [{ name, scenario }] = ladder();
  const medals = {
    bronze: { hitRate: { min: 0 } },
    silver: { timeToHit: { max: 0.01 } },
    gold: { effort: { max: 0 } },
  };
  const scenarios = [{ name, scenario: { ...scenario, trials: 7, challenge: { ...scenario.challenge, medals } } }];
  const { figure, fixed } = await measured(GOOD, undefined, { objective: { scenarios } });
  expect([figure, fixed.marks.length]).toEqual(["timeToHit", 7]);
});

test("a version flies the fixed seeds once, and other params or rules are not taken for it", async () => {
  const cache = new OutcomeCache();
  const entrant = { mod: "lead" };
  await measured(entrant, undefined, { cache });
  const flown = async (...args) => (await planFor(...args)).entrant.fixed.length;
  expect(await flown(entrant, undefined, { cache })).toBe(40);
  expect(await flown({ ...entrant, params: { gone: 1 } }, undefined, { cache })).toBe(40);
  expect(await flown({ ...entrant, params: { fuse: 30 } }, undefined, { cache })).toBe(0);
  expect(await flown(entrant, undefined, { cache, ruleset: "advanced" })).toBe(0);
});

test("a baseline that cannot take part leaves the version its score", async () => {
  const scenarios = [ladder().find(({ name }) => name === "first-steps")];
  const plan = await planFor({ mod: "sparring" }, BAD, { objective: { scenarios } });
  expect(plan.baseline).toBeUndefined();
  await expect(planFor(BAD, undefined, { objective: { scenarios } })).rejects.toThrow("pilot");
});

test("a fight's fixed rounds are those of the fight command, and a plain gain is called", {
  tags: "long",
}, async () => {
  const conditions = { objective: { against: { mod: "sparring" }, figure: "winRate" }, ruleset: "standoff" };
  const idler = version("pilot: { tick() {} }");
  const { fixed, fresh } = await measured({ mod: "dodger" }, idler, conditions);
  const entrants = [{ mod: "dodger" }, { mod: "sparring" }];
  const { standings } = await playLeague(await planFight(lab, { entrants, ruleset: "standoff", rounds: 6 }), workers);
  expect([fixed.value, fixed.before]).toEqual([standings.find(({ label }) => label === "dodger").winRate, 0]);
  expect(fresh.verdict).toBe("better");
});

test("two equal mods are called different at most 5% of the time, though every seed is looked at", async () => {
  // Each hits on half of the seeds, and they differ on half. Every measurement draws its seeds from 600 real ones.
  const pair = [leadsIf("state.luck < 0.5"), leadsIf("Math.abs(state.luck - 0.5) < 0.25")];
  const { set, figure, entrant, baseline } = await planFor(...pair);
  const [first, second] = await Promise.all(
    [entrant, baseline].map(async ({ jobsFor }) => {
      const [job] = jobsFor({ start: 0, count: 600 });
      return job.read((await workers.all([job.task]))[0]).map(({ trial: _, ...outcome }) => outcome);
    }),
  );
  const random = new Random(1, "/test");
  const atOnce = new Workers({ capacity: 1, run: async () => [] });
  const verdicts = [];
  for (let run = 0; run < 1000; run++) {
    // Swapping the two at random makes them exactly equal, whatever luck the 600 had.
    const draws = Array.from({ length: set.freshSeeds }, () => {
      const seed = Math.floor(random.between(0, 600));
      return random.between(0, 1) < 0.5 ? [first[seed], second[seed]] : [second[seed], first[seed]];
    });
    const [one, other] = [0, 1].map((side) => ({
      fixed: [],
      jobsFor: ({ start, count }) => [{ read: () => draws.slice(start, start + count).map((draw) => draw[side]) }],
    }));
    verdicts.push((await measure({ set, figure, entrant: one, baseline: other }, atOnce)).fresh.verdict);
  }
  const called = verdicts.filter((verdict) => verdict === "better" || verdict === "worse").length;
  expect(called).toBeGreaterThan(0);
  expect(called).toBeLessThanOrEqual(50);
});
