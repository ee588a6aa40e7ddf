import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { ROOT, tempFolder } from "../support/folders.ts";
import { median, printReport } from "./report.ts";

const ROUNDS = 3;

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

test("one rocket against real time", async () => {
  // The built worker, since the test runner's own module loading slows the source down.
  const { default: work } = await import(/* @vite-ignore */ pathToFileURL(join(ROOT, "dist/node/lab-worker.js")).href);
  const { builtInScenarios } = await import("../../game/lab/scenarios/scenario.ts");
  const { shipped } = await import("../support/fly.ts");
  const { scenario } = builtInScenarios().find(({ name }) => name === "crossing");
  const rates = { quake3: [], ut2004: [] };
  for (let round = 0; round < 7; round++) {
    for (const mod of Object.keys(rates)) {
      const seeds = Array.from({ length: 150 }, (_, trial) => scenario.seed + trial);
      const task = { kind: "trials", entrant: { mod: shipped[mod] }, opponents: [], scenarios: [scenario], seeds };
      let ticks = 0;
      const took = await seconds(async () => {
        const trials = await work(task);
        ticks = trials.reduce((sum, { ticksFlown }) => sum + ticksFlown, 0);
      });
      expect(ticks).toBeGreaterThan(0);
      rates[mod].push(ticks / 100 / took);
    }
  }
  printReport(
    "The crossing scenario, with loading the mod for each trial",
    ["Mod", "Times real time"],
    Object.entries(rates).map(([mod, values]) => [mod, Math.round(median(values))]),
  );
});

test("a standoff duel against real time", async () => {
  const { default: work } = await import(/* @vite-ignore */ pathToFileURL(join(ROOT, "dist/node/lab-worker.js")).href);
  const { compileMod } = await import("../../runtime/loader/compile.ts");
  const { playDuel } = await import("../../game/lab/fights/duel.ts");
  const { fightersOf } = await import("../../game/lab/fights/fighters.ts");
  const { MAPS, mapNamesFor } = await import("../../game/sim/map.ts");
  const { engine, shipped } = await import("../support/fly.ts");
  const maps = mapNamesFor("standoff").map((name) => MAPS[name]);
  const entrantOf = (label) => ({ label, mod: shipped[label] });
  const rows = [];
  for (const pair of [
    ["tracker", "lead"],
    ["dodger", "sparring"],
    ["veteran", "tracker"],
    ["veteran", "dodger"],
  ]) {
    const fighters = fightersOf(engine, compileMod, pair.map(entrantOf), { fallback: entrantOf("sparring") });
    const duels = Array.from({ length: 12 }, (_, seed) => ({
      fighters,
      map: maps[seed % maps.length],
      ruleset: "standoff",
      seed,
    }));
    let ticks = 0;
    for (const duel of duels) playDuel(engine, duel, () => () => ticks++);
    expect(ticks).toBeGreaterThan(0);
    const playAll = async () => {
      for (const duel of duels) await work({ kind: "duel", duel });
    };
    const rates = [];
    for (let round = 0; round < 5; round++) rates.push(ticks / 100 / (await seconds(playAll)));
    rows.push([pair.join(", "), Math.round(median(rates))]);
  }
  printReport("Duels under standoff on one thread, with loading the mods for each", ["Mods", "Times real time"], rows);
});

test("compare, whole", async () => {
  const compare = async (...flags) =>
    expect((await cli(tempFolder(), "compare", "quake3", "ut2004", ...flags)).status).toBe(0);
  const arms = {
    "no other argument": () => compare(),
    "200 trials, one worker": () => compare("--trials", "200", "--workers", "1"),
    "200 trials, two workers": () => compare("--trials", "200", "--workers", "2"),
    // The upper bound for two cores, since these runs share nothing at all.
    "two processes at once, 100 trials each": () =>
      Promise.all([1, 2].map(() => compare("--trials", "100", "--workers", "1"))),
  };
  const times = Object.keys(arms).map(() => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [index, arm] of Object.values(arms).entries()) times[index].push(await seconds(arm));
  const medians = times.map(median);
  const rows = Object.keys(arms).map((name, index) => [
    name,
    medians[index].toFixed(1),
    index === 0 ? "" : (medians[1] / medians[index]).toFixed(2),
  ]);
  printReport("compare quake3 ut2004", ["", "Seconds", "Times one worker"], rows);
});
