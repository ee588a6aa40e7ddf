import { expect, test } from "vitest";
import { planComparison } from "../../../game/lab/requests/compare.ts";
import { planTuning } from "../../../game/lab/requests/tune.ts";
import { builtInScenarios } from "../../../game/lab/scenarios/scenario.ts";
import { comparisonResult, runComparison } from "../../../game/lab/trials/comparison.ts";
import { Tuner } from "../../../game/lab/tuning/tuner.ts";
import { ownThread, Workers } from "../../../game/lab/workers.ts";
import { loadEngine } from "../../../runtime/internal.ts";
import { shipped } from "../../support/fly.ts";

/** Threads whose tasks end only when the test says so. */
function heldThreads(capacity) {
  const held = new Map();
  const run = (task) => new Promise((resolve, reject) => held.set(task, { resolve, reject }));
  const settle = (task, how = "resolve") => {
    held.get(task)[how](task.toUpperCase());
    return new Promise((resolve) => setTimeout(resolve));
  };
  return { capacity, run, settle, sent: () => [...held.keys()].join("") };
}

test("results come in the order of the tasks, and progress as they end", async () => {
  const [threads, results, progress] = [heldThreads(2), [], []];
  const workers = new Workers(threads, { onProgress: (fraction) => progress.push(fraction) });
  const work = workers.each([..."abcd"], (result) => results.push(result));
  expect(threads.sent()).toBe("ab");
  await threads.settle("b");
  expect([threads.sent(), results, progress]).toEqual(["abc", [], [0.25]]);
  for (const task of "cad") await threads.settle(task);
  await work;
  expect([results.join(""), progress]).toEqual(["ABCD", [0.25, 0.5, 0.75, 1]]);
});

test.each([
  ["an abort", (stop) => stop.abort("A")],
  ["a task that fails", (_, threads) => threads.settle("a", "reject")],
])("%s ends the work without waiting, and nothing more is sent or handed over", async (_, end) => {
  const [threads, stop, results] = [heldThreads(2), new AbortController(), []];
  const work = new Workers(threads, stop).each([..."abcd"], (result) => results.push(result)).catch((error) => error);
  await end(stop, threads);
  expect(await work).toBe("A");
  for (const task of "ab") await threads.settle(task);
  expect([threads.sent(), results]).toEqual(["ab", []]);
});

test("work that has enough hands over no more, though later results are in", async () => {
  const [threads, results] = [heldThreads(2), []];
  const work = new Workers(threads).each(
    [..."abcd"],
    (result) => results.push(result),
    () => results.length === 1,
  );
  for (const task of "bac") await threads.settle(task);
  await work;
  expect([threads.sent(), results]).toEqual(["abc", ["A"]]);
});

// What a page has: mods in memory, and tasks that are copied to another thread.
const engine = await loadEngine();
const finder = {
  mods: async (id) => [{ mod: shipped[id] }],
  mod: (id) => shipped[id],
  scenario: (wanted) => builtInScenarios().find(({ name }) => name === wanted).scenario,
};
const threads = { capacity: 3, run: (task) => ownThread(engine).run(structuredClone(task)) };

test("a comparison needs no disk, and labels a repeat", async () => {
  const entrants = [{ mod: "quake3" }, { mod: "quake3" }];
  const plan = await planComparison({ engine, finder }, { entrants, scenarios: ["snapshot"], trials: 2 });
  const { results } = comparisonResult(plan, await runComparison(plan, new Workers(threads)));
  expect(results.map(({ label, overall }) => `${label}: ${overall.hits}`)).toEqual(["quake3: 2", "quake3 #2: 2"]);
});

test("a search needs no disk, and stops when it is aborted", async () => {
  const request = { entrant: { mod: "quake3" }, objective: { figure: "damage", scenarios: ["snapshot"] }, seeds: 1 };
  const tuner = new Tuner(await planTuning({ engine, finder }, request));
  const [stop, figures] = [new AbortController(), []];
  const stopAfterOne = (_, figure) => {
    figures.push(figure);
    stop.abort("Stop");
  };
  await expect(tuner.run(new Workers(threads, stop), stopAfterOne)).rejects.toBe("Stop");
  expect(figures).toEqual([100]);
});
