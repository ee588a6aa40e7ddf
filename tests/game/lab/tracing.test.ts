import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtInScenarios, withRuleset } from "../../../game/lab/scenarios/scenario.ts";
import { profileRun } from "../../../game/lab/trials/profile.ts";
import { runScenario } from "../../../game/lab/trials/run.ts";
import { Tracer } from "../../../runtime/diagnostics/tracer.ts";
import { cli } from "../../support/cli.ts";
import { engine, fly, guidance, modOf, shipped } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

const scenarioNamed = (name) => builtInScenarios().find((entry) => entry.name === name).scenario;
const findMod = (id) => shipped[id];

/** Rocket 3 is the first, after the two players. */
function flown(mod, scenario, isTraced) {
  const watch = (match) => {
    if (isTraced) match.mods.trace(mod.source.id, new Tracer(3));
    return () => {};
  };
  const { flights, mods, logs } = runScenario(engine, scenario, findMod, { entrant: { mod }, tracks: true, watch });
  const { faults, usage } = mods[0];
  return { tracks: flights.map(({ track }) => track), logs, faults, throttled: usage.throttledTicks };
}

const readsOpsLeft = ({ source }) => Object.values(source.files).some((text) => text.includes("opsLeft"));

test.each(Object.keys(shipped).filter((id) => !readsOpsLeft(shipped[id])))(
  "%s flies the same tracks when traced",
  (id) => {
    const scenario = withRuleset({ ...scenarioNamed("weaving"), duration: 2 }, "advanced");
    expect(flown(shipped[id], scenario, true)).toEqual(flown(shipped[id], scenario, false));
  },
);

test("instrumented code means what it meant", () => {
  const mod = modOf(
    guidance(
      `launch() {
        class Base { constructor(n) { this.n = n; } get twice() { return this.n * 2; } static make() { return new this(1) } }
        class Next extends Base { #own = [1].map((x) => x + 1); constructor() { super(4); this.own = this.#own } }
        enum Kind { A = 1, B = A + 1 }
        const named = () => {}, { a = f(), ...rest } = { b: 2 } as { a?: number; b: number }
        function f(): number { return 3 }
        function* count() { const got = yield f(); return got }
        let total = 0, lazy
        outer: for (const i of [1, 2, 3]) { switch (i) { case 1: continue outer; default: total += i } }
        if (total) if (!total) total = -1; else total++
        do total--; while (total > 4)
        lazy ??= total > 1 ? f() : f() + 1;
        [total, lazy] = [lazy, total];
        const made = new (class { k = f() })(), tag = String.raw\`a\${f()}\`, object = () => ({ v: f() })
        console.log(new Next().twice, Base.make().n, Kind.B, named.name, a, rest, count().next(), total, lazy, made, tag, object(), rest.c?.d(f()));
        try { f().x.y = f() } catch ({ name }) { console.log(name) } finally { total = 0 }
        throw new Error("on its line");
      }`,
    ),
  );
  const scenario = { ...scenarioNamed("snapshot"), duration: 0.02 };
  const [traced, plain] = [flown(mod, scenario, true), flown(mod, scenario, false)];
  expect([plain.logs.length, plain.faults[0].line]).toEqual([2, 18]);
  expect(traced).toEqual(plain);
});

test("tracing throttles no mod that fits its budget, and an endless loop still ends", () => {
  const scenario = { ...scenarioNamed("snapshot"), duration: 0.3 };
  const busy = modOf(guidance("tick() { let sum = 0; for (let i = 0; i < 11000; i++) sum += i; }"));
  const { peak } = runScenario(engine, scenario, findMod, { entrant: { mod: busy } }).mods[0].usage.hooks.tick;
  expect([peak > 125_000, flown(busy, scenario, true).throttled]).toEqual([true, 0]);
  const endless = modOf(guidance("launch() { const p = __traceReach; for (;;) p(0); }"));
  expect(flown(endless, { ...scenario, duration: 0.01 }, true).faults[0].kind).toBe("budget");
});

test.each(["tracker", "swarm", "quake3"])("the lines of %s add up to within 10% of its hooks' ops", (id) => {
  const [scenario, options] = [scenarioNamed("crossing"), { entrant: { mod: shipped[id] } }];
  const run = runScenario(engine, scenario, findMod, options);
  const total = Object.values(run.mods[0].usage.hooks).reduce((sum, { ops }) => sum + ops, 0);
  const { lines } = profileRun(engine, scenario, findMod, options, run);
  expect(Math.abs(lines.reduce((sum, { ops }) => sum + ops, 0) / total - 1)).toBeLessThan(0.1);
});

test("a call that only just overruns is profiled at the ops that it really spent", () => {
  // A probe's cost is known only roughly, so with probes this loop fits in a call, and the hook runs on every tick.
  const loopOf = (turns) =>
    modOf(
      guidance(
        `tick() { let s = 0; for (let i = 0; i < ${turns}; i++) s += f(i) + Math.abs(f(s) % 3); }`,
        "const f = (i) => i * 2;",
      ),
    );
  const scenario = { ...scenarioNamed("snapshot"), duration: 0.25 };
  const { peak } = runScenario(engine, scenario, findMod, { entrant: { mod: loopOf(1000) } }).mods[0].usage.hooks.tick;
  const options = { entrant: { mod: loopOf(Math.ceil(1.03e9 / peak)) } };
  const run = runScenario(engine, scenario, findMod, options);
  const { lines } = profileRun(engine, scenario, findMod, options, run);
  expect(run.mods[0].status).toBe("quarantined");
  expect(lines.reduce((sum, { ops }) => sum + ops, 0) / run.mods[0].usage.hooks.tick.ops).toBeCloseTo(1, 4);
});

test.each([
  [
    "tick({ rocket, state }) { state.aim = vec(1, Math.acos(rocket.age * 20)); }",
    "state.aim.y is NaN after tick, for rocket 2 at tick 6.",
  ],
  [
    "think({ shared }) { shared.loop = shared; shared.list = [1, [0 / 0]]; }",
    "list.1.0 is NaN after think, for rocket 2 at tick 0.",
  ],
])("the first NaN is one warning: %#", (hook, warning) => {
  const { logs } = fly(guidance(`state: () => ({ text: "NaN", far: Infinity, none: null }), ${hook}`), {
    duration: 0.2,
  });
  expect(logs.map(({ text }) => text)).toEqual([expect.stringContaining(warning)]);
});

test("run gives state in the CSV and ops by line, and neither changes the flight", { tags: ["long"] }, async () => {
  const source = guidance(
    `state: () => ({ n: 0, mode: "=é,€", at: vec(0, 0), get secret() { throw 1; } }),
    tick({ rocket, state }) { state.n++; state.at = rocket.position;
    for (let i = 0; i < 99; i++) Math.sqrt(i); }`,
  );
  const home = tempFolder({ "mods/m.ts": source });
  const run = async (...flags) =>
    JSON.parse((await cli(home, "run", "snapshot", "--mod", "m", "--json", "--csv", "a.csv", ...flags)).stdout);
  const plain = await run();
  const { profile, compilable, ...rest } = await run("--state", "--profile");
  expect(compilable).toEqual([]);
  expect([rest, profile[0]]).toEqual([plain, { mod: "m", file: "m.ts", line: 4, ops: expect.any(Number) }]);
  const [heading, first] = readFileSync(join(home, "a.csv"), "utf8").split("\n");
  expect([heading.split("accel,")[1], first.endsWith(`,1,"'=é,€",0,0`)]).toEqual([
    "state:n,state:mode,state:at.x,state:at.y",
    true,
  ]);
  expect((await cli(home, "run", "snapshot", "--state")).stderr).toContain("needs --csv");
});
