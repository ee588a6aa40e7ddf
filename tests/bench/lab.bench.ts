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
  const { default: work } = await import(
    /* @vite-ignore */ pathToFileURL(join(ROOT, "dist/node/trial-worker.js")).href
  );
  const { builtInScenarios } = await import("../../game/lab/scenario.ts");
  const { shipped } = await import("../support/fly.ts");
  const scenarios = builtInScenarios().filter(({ name }) => name === "crossing");
  const rates = { quake3: [], ut2004: [] };
  for (let round = 0; round < 7; round++) {
    for (const mod of Object.keys(rates)) {
      const plan = { contestants: [{ mod, params: {} }], scenarios, mods: new Map(Object.entries(shipped)) };
      let ticks = 0;
      const took = await seconds(async () => {
        const trials = await work({ plan, job: { contestant: 0, scenario: 0, first: 0, count: 150 } });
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

test("compare, whole", async () => {
  const arms = { "compare quake3 ut2004": [], "… --trials 200 --workers 1": [], "… --trials 200 --workers 2": [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, times] of Object.entries(arms)) {
      times.push(
        await seconds(async () =>
          expect(
            (
              await cli(
                tempFolder(),
                "compare",
                "quake3",
                "ut2004",
                ...name.split(" ").slice(name.startsWith("…") ? 1 : 3),
              )
            ).status,
          ).toBe(0),
        ),
      );
    }
  }
  const [, one, two] = Object.values(arms).map(median);
  printReport(
    `Two workers give ${(one / two).toFixed(2)} times one`,
    ["Command", "Seconds"],
    Object.entries(arms).map(([name, times]) => [name, median(times).toFixed(1)]),
  );
});
