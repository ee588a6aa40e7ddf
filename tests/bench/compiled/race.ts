import { createRequire } from "node:module";
import { runInThisContext } from "node:vm";
import { transform } from "sucrase";
import { loadEngine } from "../../../runtime/sandbox/engine.ts";
import { tryLoad } from "../../../runtime/scheduler/try-load.ts";
import { findDifference, LoadedModule, moduleMod, withoutDirectives } from "../../support/compiled.ts";
import { median } from "../report.ts";

const engine = await loadEngine();
const ROUNDS = 9;
const ROUND_MS = 40;

/** The median microseconds that each arm's call takes. The arms take turns, since the machine's speed wanders. */
function race(arms) {
  const timeOne = (call) => {
    const start = performance.now();
    let calls = 0;
    for (; performance.now() - start < ROUND_MS; calls++) call();
    return (1000 * (performance.now() - start)) / calls;
  };
  const rounds = Array.from({ length: 3 + ROUNDS }, () => arms.map(timeOne)).slice(3);
  return arms.map((_, arm) => median(rounds.map((times) => times[arm])));
}

/** @param sdk The SDK's arithmetic, as source. V8 gets vectors that are not frozen, which it can optimise away. */
function asScript(text, sdk) {
  const { code } = transform(`${sdk.replace("Object.freeze(this);", "")}\n${text.replace(/^import .*/m, "")}`, {
    transforms: ["typescript", "imports"],
  });
  return `globalThis.kernels = (() => { const exports = {}; ${code}; return exports; })();`;
}

function isolateOf(script, folder) {
  const { Isolate } = createRequire(`${folder}/`)("isolated-vm");
  const context = new Isolate().createContextSync();
  context.evalSync(script);
  return (name) => {
    const kernel = context.evalSync(`kernels.${name}`, { reference: true });
    return () => kernel.applySync();
  };
}

export function raceKernels(text, sdk, isolatedVmFolder) {
  const [compiled, interpreted] = [text, withoutDirectives(text)].map(
    (one) => new LoadedModule(engine, moduleMod(one)),
  );
  const script = asScript(text, sdk);
  runInThisContext(script);
  const inIsolate = isolatedVmFolder ? [isolateOf(script, isolatedVmFolder)] : [];
  return Object.entries(globalThis.kernels)
    .filter(([name]) => new RegExp(`^export \\w+ ${name}\\b`, "m").test(text))
    .map(([name, inV8]) => {
      const arms = [compiled.caller(name), inV8, interpreted.caller(name), ...inIsolate.map((make) => make(name))];
      return { name, micros: race(arms), ops: [compiled.ops, interpreted.ops], said: compiled.said };
    });
}

/** The nanoseconds and ops of one pass of a script's loop around each call. */
export function raceCalls(cases) {
  const passes = 20_000;
  return cases.map(([name, declaration, call]) => {
    const text = `import { type Vec, vec } from "rocketthink/sdk"; ${declaration}
      export function run() { const v = vec(1, 2), list = new Float64Array(2); for (let i = 0; i < ${passes}; i++) ${call}; }`;
    const modules = [text, withoutDirectives(text)].map((one) => new LoadedModule(engine, moduleMod(one)));
    const nanos = race(modules.map((module) => module.caller("run"))).map((micros) => (1000 * micros) / passes);
    return { name, nanos, ops: modules.map(({ ops }) => ops / passes) };
  });
}

/** The milliseconds from a mod's text to a loaded version, with the directives and without. Each text is new to the engine. */
export function raceLoads(text) {
  let version = 0;
  const load = (source) => () => {
    const { faults } = tryLoad(engine, moduleMod(source.replaceAll("VERSION", ++version)));
    if (faults.length > 0) throw new Error(faults[0].message);
  };
  const once = (source) => {
    const start = performance.now();
    load(source)();
    return performance.now() - start;
  };
  const rounds = Array.from({ length: 61 }, () => [withoutDirectives(text), text].map(once).reverse());
  const medians = (some) => [0, 1].map((arm) => median(some.map((times) => times[arm])));
  return { early: medians(rounds.slice(1, 11)), later: medians(rounds.slice(11)) };
}

/** The milliseconds until each runaway is stopped: the first time, before the engine has optimised it, and later. */
export function timeRunaways(cases, allowance) {
  return cases.map(([name, text]) => {
    const module = new LoadedModule(engine, moduleMod(text));
    const times = Array.from({ length: 8 }, () => {
      const start = performance.now();
      const { kind } = module.call("run", allowance);
      if (kind !== "budget") throw new Error(`${name} was not stopped by the budget`);
      return performance.now() - start;
    });
    module.close();
    return { name, first: times[0], later: median(times.slice(1)) };
  });
}

export function fuzz(firstSeed, seeds, count) {
  for (let seed = firstSeed; seed < firstSeed + seeds; seed++) {
    const difference = findDifference(engine, seed, count);
    if (difference) return difference;
  }
  return null;
}
