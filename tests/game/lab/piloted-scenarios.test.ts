import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { medalFor } from "../../../game/lab/challenges/medals.ts";
import { parseScenario } from "../../../game/lab/scenarios/scenario.ts";
import { runScenario } from "../../../game/lab/trials/run.ts";
import { runTrial, summarise } from "../../../game/lab/trials/trials.ts";
import { verdictOf } from "../../../game/lab/trials/verdict.ts";
import { parseMap } from "../../../game/sim/map.ts";
import { cli } from "../../support/cli.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

const GUNNER = guidance(`
  params: { from: { default: 0, min: 0, max: 9 }, run: { default: 0, min: 0, max: 1 }, speed: { default: 900 } },
  presets: { late: { from: 2 } },
  airframe: ({ speed }) => ({ speed }),
  tick({ rocket }) { rocket.steerTo(rocket.aim); },
  pilot: {
    state: () => ({ ticks: 0 }),
    tick({ player, world, params, state, draw }) {
      draw.plot("seconds", world.time);
      state.ticks++;
      player.move(vec(0, params.run));
      const enemy = player.nearest();
      if (enemy && world.time >= params.from) { player.aim(enemy.position); player.fire(); }
    },
  }`);
const mods = { ...shipped, gunner: modOf(GUNNER, "gunner") };

const pilot = (name, x, more = {}) => ({ name, position: [x, 0], behaviour: { type: "pilot", ...more } });
const TARGET = { name: "target", position: [900, 0] };
const HUNT = { format: 1, duration: 8, players: [pilot("me", 0), TARGET] };
const DODGE = {
  ...HUNT,
  shots: [{ by: "target", aimAt: "me", mod: "dumbfire", at: 1, count: 2, every: 3 }],
  challenge: {
    title: "Dodge",
    brief: "Do.",
    best: "damageTaken",
    medals: {
      bronze: { survivalRate: { min: 0.9 } },
      silver: { damageTaken: { max: 110 } },
      gold: { damageTaken: { max: 0 } },
    },
  },
};
const RING = {
  format: 1,
  bounds: { x: 0, y: 0, width: 700, height: 400 },
  spawns: [
    [100, 200],
    [600, 200],
  ],
};
const MATCH = {
  format: 1,
  duration: 20,
  map: "ring.json",
  fragLimit: 2,
  players: [
    { name: "me", behaviour: { type: "pilot" } },
    { name: "rival", behaviour: { type: "pilot", mod: "gunner", params: { from: 9 } } },
  ],
};

const parse = (json) => parseScenario(json, () => parseMap(RING));
const trial = (json, entrant = {}) =>
  runTrial(engine, parse(json), (id) => mods[id], { mod: mods.gunner, ...entrant }, 1);

test("the mod under test drives a player, and a shot that the end cuts short is no miss", () => {
  const { shots, pilot, ticksFlown } = trial(HUNT);
  expect(shots.map(({ isHit }) => isHit)).toEqual([true, true]);
  expect(pilot).toMatchObject({ damageDealt: 125, damageTaken: 0, deaths: 0, points: null });
  expect(ticksFlown).toBeGreaterThan(100 * (pilot.timeToKill + shots[0].time + shots[1].time));
});

test("an entrant's values reach its pilot and its rockets, and not an opponent with the same mod", () => {
  const usual = trial(HUNT);
  expect(trial(HUNT, { preset: "late" }).pilot.timeToKill).toBeCloseTo(usual.pilot.timeToKill + 2);
  expect(trial(HUNT, { params: { speed: 450 } }).shots[0].time).toBeGreaterThan(1.9 * usual.shots[0].time);
  const mirror = { ...HUNT, players: [pilot("me", 0), pilot("rival", 900, { mod: "gunner" })] };
  expect(trial(mirror, { params: { from: 9 } }).pilot).toMatchObject({ damageDealt: 0, deaths: 1, timeToKill: 8 });
});

test("a named pilot can fire another mod's rockets, and is under test if nothing else is", () => {
  const scenario = parse({ ...HUNT, players: [pilot("me", 0, { mod: "gunner", weapon: "lead" }), TARGET] });
  const { subject, underTest, pilot: result } = runScenario(engine, scenario, (id) => mods[id]);
  expect([subject, underTest[0].rocket.mod, result.damageDealt]).toEqual(["gunner", "lead", 125]);
});

test("a trial lasts while a rocket can still come, and is graded by the medals' targets", () => {
  const scenario = parse(DODGE);
  const outcomeOf = (params) => {
    const flown = trial(DODGE, { params });
    return [
      flown.pilot.damageTaken,
      verdictOf(scenario, flown).grade,
      medalFor(scenario.challenge, summarise([flown])),
    ];
  };
  // This one kills the shooter first, whose second shot is fired all the same.
  expect(outcomeOf({})).toEqual([125, "failed", null]);
  expect(outcomeOf({ from: 9, run: 1 })).toEqual([0, "passed", "gold"]);
});

test("with a frag limit the dead respawn, and the match's result is the trial's", () => {
  const won = trial(MATCH);
  expect(summarise([won])).toMatchObject({ winRate: 1, fragLead: 2, survivalRate: 1, damageDealt: 250 });
  expect(verdictOf(parse(MATCH), won)).toMatchObject({
    grade: "passed",
    text: expect.stringMatching(/^won by 2/),
  });
  const drawn = trial({ ...MATCH, duration: 0.1 });
  expect([drawn.pilot.points, verdictOf(parse(MATCH), drawn).grade]).toEqual([0.5, "partial"]);
});

test("a pilot's throttling is counted", () => {
  const mod = modOf(guidance("tick() {}, pilot: { tick() { for (let i = 0; i < 2000; i++); } }"));
  const starved = trial({ ...HUNT, duration: 3, rules: { opsPerTick: 1000 } }, { mod });
  expect(summarise([starved]).throttleRate).toBeGreaterThan(0.3);
});

test.each([
  [{ players: [pilot("me", 0, { mod: "lead" })] }, {}, 'players[0].behaviour.mod" is "lead", which has no pilot'],
  [{ players: [pilot("me", 0, { preset: "lat" })] }, {}, 'players[0].behaviour.preset" is "lat"'],
  [{ players: [pilot("me", 0, { mods: ["gunner"] })] }, {}, "players[0].behaviour.mods"],
  [{}, { mod: shipped.lead }, 'lead has no pilot, and the scenario needs one to drive "me"'],
  [{ players: [{ name: "me" }], map: "flats" }, {}, 'position" is missing'],
  [{ expect: { winRate: { min: 0.5 } } }, {}, 'expect.winRate" needs a "fragLimit"'],
  [{ players: [TARGET], expect: { damageTaken: { max: 1 } } }, {}, 'expect.damageTaken" needs a player'],
  [{ fragLimit: 1, players: [pilot("", 0)] }, {}, 'players[0].name" is empty'],
  [{ fragLimit: 0 }, {}, "fragLimit"],
])("refuses %j", (change, entrant, message) => expect(() => trial({ ...HUNT, ...change }, entrant)).toThrow(message));

describe("the commands", { tags: "long" }, () => {
  const home = tempFolder({
    "mods/gunner/mod.json": { api: 1 },
    "mods/gunner/main.ts": GUNNER,
    "mods/gunner/scenarios/dodge.json": { ...DODGE, trials: 2, expect: { damageTaken: { max: 0 } } },
    "hunt.json": { ...HUNT, duration: 3 },
    "ring.json": RING,
    "match.json": MATCH,
  });
  const run = (line) => cli(home, ...line.split(" "));

  test("run shows a pilot's result, lines, plots and state, and its replay verifies", async () => {
    const flags = "--param speed=1000 --profile --csv run.csv --state --replay run.replay";
    const { stdout } = await run(`run match.json --mod gunner ${flags}`);
    expect(stdout).toMatch(/The pilot of gunner won by 2.*pilot\.tick.*player\.nearest/s);
    expect(readFileSync(join(home, "run.csv"), "utf8")).toMatch(/\npilot:me,gunner,0\.02,.*,0\.02,3\n/);
    expect(await run("replay run.replay --verify")).toMatchObject({ status: 0 });
  });

  test("compare, test and challenge give a pilot's figures", async () => {
    const { stdout } = await run("compare gunner gunner:late --scenario hunt.json --trials 1 --workers 1");
    expect(stdout).toMatch(/Dealt.*\n.*gunner +125 +0 +100%/);
    expect(await run("test gunner")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("damageTaken is 125"),
    });
    expect((await run("challenge gunner/dodge --mod gunner --param run=1 --param from=9")).stdout).toContain(
      "gold    gunner/dodge: survival 100%, average damage taken 0",
    );
  });

  test("tune searches for a pilot's figure, in a scenario that has it", async () => {
    const line = "tune gunner:late --only from --generations 1 --trials 1 --workers 1 --for timeToKill --json";
    const { before, after } = JSON.parse((await run(`${line} --scenario hunt.json`)).stdout);
    expect(after.timeToKill).toBeLessThan(before.timeToKill);
    expect((await run(line)).stderr).toContain("snapshot cannot be tuned for timeToKill");
  });
});
