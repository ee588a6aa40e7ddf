// Op counts are exact, so a change that makes guidance dearer fails here and not in a benchmark's noise.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { builtInScenarios, standardScenarios } from "../../game/lab/scenarios/scenario.ts";
import { runScenario } from "../../game/lab/trials/run.ts";
import { ObjectWriter } from "../../runtime/quickjs/object-writer.ts";
import { arena, enemy, engine, shipped } from "../support/fly.ts";
import { ROOT } from "../support/folders.ts";

/** The mean ops per call of a mod's most expensive hook, over the standard scenarios. */
const CEILINGS = {
  bouncer: 610,
  cluster: 1070,
  dodger: 220,
  dumbfire: 280,
  evader: 220,
  interceptor: 780,
  lead: 520,
  mine: 230,
  pathfinder: 1640,
  planner: 20_000,
  pronav: 620,
  quake3: 290,
  sparring: 220,
  swarm: 740,
  tracker: 1570,
  ut2004: 330,
  "ut2004-seeker": 810,
  veteran: 3650,
  wire: 210,
};

test.each(Object.keys(shipped))("%s stays under its ceiling", (id) => {
  const totals = {};
  for (const { scenario } of standardScenarios()) {
    const { mods } = runScenario(engine, scenario, (name) => shipped[name], {
      entrant: { mod: shipped[id] },
      stopEarly: true,
    });
    for (const [hook, { calls, ops }] of Object.entries(mods.find((mod) => mod.id === id).usage.hooks))
      totals[hook] = { calls: (totals[hook]?.calls ?? 0) + calls, ops: (totals[hook]?.ops ?? 0) + ops };
  }
  expect(Math.max(...Object.values(totals).map(({ calls, ops }) => ops / calls))).toBeLessThan(CEILINGS[id]);
});

test("the lean law that the docs teach has the host make no objects", () => {
  const [, lean] = /```ts\n(import [^`]*rocket\.nearest[^`]*)```/.exec(
    readFileSync(join(ROOT, "docs/performance.md"), "utf8"),
  );
  const { match, load, fire, step } = arena({ others: [enemy("t", 750, 100)] });
  const create = vi.spyOn(ObjectWriter.prototype, "create");
  load(lean);
  fire();
  step(40);
  const atFirst = create.mock.calls.length;
  step(40);
  expect([atFirst > 0, create.mock.calls.length - atFirst, match.rockets[0].lock]).toEqual([true, 0, 2]);
  create.mockRestore();
});

test("storm keeps over 2,000 rockets in the air within its budget", { tags: "long" }, () => {
  const { scenario } = builtInScenarios().find(({ name }) => name === "storm");
  const { flights, mods } = runScenario(engine, { ...scenario, duration: 4 }, (name) => shipped[name]);
  expect(flights.filter(({ end }) => end === "flying").length).toBeGreaterThan(2000);
  expect([mods[0].faults, mods[0].usage.throttledTicks]).toEqual([[], 0]);
});
