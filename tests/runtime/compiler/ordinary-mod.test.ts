// A mod with compiled functions is reloaded, restored, traced and shared like any other.
import { expect, test } from "vitest";
import { builtInScenarios, withRuleset } from "../../../game/lab/scenarios/scenario.ts";
import { profileRun } from "../../../game/lab/trials/profile.ts";
import { runScenario } from "../../../game/lab/trials/run.ts";
import { MAX_WASM_INSTANCES } from "../../../runtime/common/limits.ts";
import { linkMod } from "../../../runtime/loader/link.ts";
import { cli } from "../../support/cli.ts";
import { withoutDirectives } from "../../support/compiled.ts";
import { arena, engine, guidance, modOf, readCase, shipped } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";
import { COMPILED_MODS } from "../../support/trial-worker.ts";
import { advancedMatch, standoffMatch } from "../../support/trials.ts";

const scenarioNamed = (name) => builtInScenarios().find((entry) => entry.name === name).scenario;
const findMod = (id) => shipped[id];
const FILTER = readCase("compiled/particle-filter.ts");
const CROSSING = withRuleset(scenarioNamed("crossing"), "advanced");

const counter = (step) =>
  guidance(
    "state: () => ({ sums: new Float64Array(1), add }), tick({ state }) { console.log(state.add(state.sums)); }",
    `const STEP = new Int8Array([${step}]); function add(sums: Float64Array) { "use fast"; return (sums[0] += STEP[0]); }`,
  );

test("a reload keeps the state, and a compiled function in it becomes the new version's", () => {
  const { load, fire, step, said, report } = arena();
  load(counter(1));
  fire();
  step(2);
  load(counter(10));
  step(2);
  load(counter(100).replace("return", "return null,"));
  step();
  expect([said, report().faults.map(({ kind, line }) => [kind, line])]).toEqual([
    ["1", "2", "12", "22", "32"],
    [["load", 1]],
  ]);
});

test("a mod and its libraries each have their own compiled functions, also after a trip through JSON", () => {
  const manifest = (dependencies) => JSON.stringify({ api: 1, dependencies });
  const library = (id, factor) =>
    modOf(
      {
        "mod.json": manifest({}),
        "main.ts": `const T = [${factor}]; export function f(x, most = Infinity) { "use fast"; return Math.min(x * T[0], most); }`,
      },
      id,
    );
  const libraries = { a: library("a", 2), b: library("b", 3) };
  const main = guidance(
    "launch() { console.log(own(f(1), g(1))); }",
    'import { f } from "a"; import { f as g } from "b"; function own(x, y) { "use fast"; return 10 * x + y; }',
  );
  const mod = linkMod(modOf({ "mod.json": manifest({ a: "*", b: "*" }), "main.ts": main }), (id) => libraries[id]);
  const { match, fire, step, said } = arena();
  match.apply({ type: "load", mod: JSON.parse(JSON.stringify(mod)) });
  fire();
  step();
  expect(said).toEqual(["23"]);
});

test("more mods than there are wasm instances each keep their own program", () => {
  const { load, fire, step, said, match } = arena();
  const ids = Array.from({ length: MAX_WASM_INSTANCES + 2 }, (_, index) => index);
  for (const id of ids) {
    load(guidance("tick() { console.log(f(1)); }", `function f(x) { "use fast"; return x * ${id}; }`), `m${id}`);
    fire(`m${id}`, id);
  }
  step(2);
  match.close();
  expect(said.map(Number).sort((a, b) => a - b)).toEqual(ids.flatMap((id) => [id, id]));
});

test("a match is the same when it is restored from snapshots", { tags: ["long"] }, async () => {
  const plain = await advancedMatch(COMPILED_MODS, 500);
  expect(plain.mods.flatMap(({ faults }) => faults)).toEqual([]);
  expect(await advancedMatch(COMPILED_MODS, 500, 7)).toEqual(plain);
  expect(await standoffMatch([shipped.evader], 500, 7)).toEqual(await standoffMatch([shipped.evader], 500));
});

function flyFilter(source, n) {
  const entrant = { mod: modOf(source), params: { n } };
  const { flights, mods, logs } = runScenario(engine, CROSSING, findMod, { entrant, tracks: true });
  return {
    track: flights[0].track,
    end: flights[0].end,
    faults: mods[0].faults,
    throttled: mods[0].usage.throttledTicks,
    logs,
  };
}

test("the particle filter fits 5,000 particles in the default budget, and flies as it does when interpreted", () => {
  expect(flyFilter(FILTER, 5000)).toMatchObject({ end: "hit", faults: [], throttled: 0, logs: [] });
  expect(flyFilter(withoutDirectives(FILTER), 5000).faults[0].kind).toBe("budget");
  expect(flyFilter(FILTER, 200)).toEqual(flyFilter(withoutDirectives(FILTER), 200));
});

test("a profile has the lines inside compiled functions, and its flight is the real one", () => {
  const options = { entrant: { mod: modOf(FILTER), params: { n: 1000 } } };
  const run = runScenario(engine, CROSSING, findMod, options);
  const { lines, isSameFlight, compilable } = profileRun(engine, CROSSING, findMod, options, run);
  const total = lines.reduce((sum, { ops }) => sum + ops, 0);
  expect([FILTER.split("\n")[lines[0].line - 1], isSameFlight, compilable]).toEqual([
    expect.stringContaining("Math.log"),
    true,
    [],
  ]);
  expect(total / Object.values(run.mods[0].usage.hooks).reduce((sum, { ops }) => sum + ops, 0)).toBeCloseTo(1, 1);
});

test("a profile lays the cost of making an array to the line that makes it", () => {
  const top = 'function f() { "use fast";\nconst list = new Float64Array(50000);\nreturn list[0]; }';
  const options = { entrant: { mod: modOf(guidance("launch() { f(); }", top)) } };
  const [first, second] = profileRun(
    engine,
    CROSSING,
    findMod,
    options,
    runScenario(engine, CROSSING, findMod, options),
  ).lines;
  expect([first.line, first.ops > 10 * second.ops]).toEqual([2, true]);
});

test("--profile names a costly function that would compile, and check marks each line that would not", async () => {
  const broken = FILTER.replace("let sum = 0;", "let sum = 0; console.log(n);").replace(
    "let l = 1e-6;",
    "let l = null;",
  );
  const home = tempFolder({ "mods/slow.ts": withoutDirectives(FILTER), "mods/broken.ts": broken });
  const { stdout } = await cli(home, "run", "crossing", "--mod", "slow", "--param", "n=100", "--profile");
  expect(stdout.match(/slow.ts:\d+: .*/g)).toEqual([
    expect.stringMatching(
      /update takes 9\d% of the ops, and would compile as it stands: begin its body, and gauss's, with "use fast"/,
    ),
  ]);
  const checked = await cli(home, "check", "broken");
  expect([checked.status, (checked.stdout + checked.stderr).match(/"use fast": \S+ \w+ \w+/g)]).toEqual([
    1,
    ['"use fast": `console.log` is not', '"use fast": there is no'],
  ]);
});
