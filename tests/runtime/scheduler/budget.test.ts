import { describe, expect, test } from "vitest";
import * as limits from "../../../runtime/common/limits.ts";
import { arena, engine, fly, guidance, modOf, readCase, shipped } from "../../support/fly.ts";
import { RUNAWAYS } from "../../support/trial-worker.ts";
import { besideQuake3 } from "../../support/trials.ts";

/** Returns code that spends about this many ops. */
const burn = (ops) => `for (let i = 0; i < ${Math.round(ops / 9)}; i++);`;
const shots = (count) => Array.from({ length: count }, () => ({ by: "shooter" }));

describe("runaway mods", () => {
  test.each(RUNAWAYS)("$file has a fault of kind $kind, and quake3 flies as if alone", async ({ file, kind, mod }) => {
    const { result } = await besideQuake3(shipped.quake3, mod);
    const { faults } = result.mods[1];
    expect(new Set(faults.map((fault) => fault.kind))).toEqual(new Set([kind]));
    expect(faults[0]).toMatchObject({ file, line: expect.any(Number) });
    expect(result.track).toEqual((await besideQuake3(shipped.quake3)).result.track);
    expect((await besideQuake3(shipped.quake3, mod)).result).toEqual(result);
  });

  test.each([
    ["a regex that backtracks", '/(a+)+$/.test("a".repeat(60) + "b")', "budget"],
    ["a huge BigInt", "String(7n ** 300000n)", "budget"],
    ["a promise that reschedules itself", "const again = () => Promise.resolve().then(again); again()", "budget"],
    ["a getter in a command", "rocket.steerTo({ get x() { for (;;); }, y: 0 })", "budget"],
    ["a flood of rays", "for (;;) world.raycast(vec(0, 0), vec(1, 1))", "budget"],
    ["a flood of refused imports", 'for (;;) import("fs")', "budget"],
    [
      "an iterator that loops as it closes",
      "for (;;) for (const _ of { [Symbol.iterator]: () => ({ next: () => ({}), return() { for (;;); } }) }) break",
      "budget",
    ],
    ["one enormous buffer", "new ArrayBuffer(2e9)", "memory"],
    ["a string that doubles", 'let s = "ab"; for (let i = 0; i < 25; i++) s += s; s.indexOf("c")', "memory"],
    ["a chain of proxies", "let p = {}; for (let i = 0; i < 3000; i++) p = new Proxy(p, {}); p.x", "stack"],
    ["deep source text", 'eval("(".repeat(5000))', "stack"],
    ["a deep regex", 'new RegExp("(?:".repeat(5000))', "stack"],
    ["a deep array to flatten", "let a = []; for (let i = 0; i < 5000; i++) a = [a]; a.flat(1e9)", "stack"],
    [
      "an error that cannot be read",
      "throw Object.defineProperty(new Error(), 'message', { get() { for (;;); } })",
      "exception",
    ],
  ])("%s", (_, body, kind) => {
    const { faults, rocket } = fly(guidance(`tick({ rocket, world }) { ${body}; }`), { duration: 0.3 });
    expect(faults[0]).toMatchObject({ kind, hook: "tick", file: "test.ts", line: 2 });
    expect(rocket.position).toEqual([270, 0]);
  });
});

describe("overruns and quarantine", () => {
  const spinsWhen = (condition) =>
    guidance(
      `launch({ rocket }) { rocket.turn(1000); }, tick({ rocket, world }) {\nif (${condition}) { rocket.coast(); for (;;); } }`,
    );

  test("an overrun is stopped at once, and its rocket keeps its last command", () => {
    const { faults, mods, rocket } = fly(spinsWhen("world.time === 0.1"), { duration: 1 });
    expect(faults).toMatchObject([{ kind: "budget", hook: "tick", time: 0.1, line: 3, count: 1 }]);
    expect(mods[0].hooks.tick.peak).toBeLessThan(limits.DEFAULT_BUDGET.opsPerCall + 5000);
    expect(mods[0].status).toBe("running");
    expect(rocket.track).toEqual(fly(spinsWhen("false"), { duration: 1 }).rocket.track);
  });

  test("three in ten seconds is quarantine, and three in more is not", () => {
    const statusAfter = (times) =>
      fly(spinsWhen(`[${times}].includes(world.time)`).replace("launch", "airframe: { lifetime: 15 }, launch"), {
        duration: 12,
      }).mods[0].status;
    expect([statusAfter([1, 5, 10.9]), statusAfter([1, 5, 11.1])]).toEqual(["quarantined", "running"]);
  });

  test("in quarantine rockets fly straight and no code runs; loading again lifts it", () => {
    const { match, load, fire, step, report } = arena();
    const mod = spinsWhen("world.time < 0.5");
    load(mod);
    fire();
    step(50);
    const { usage, status, quarantine } = report();
    expect([status, quarantine, match.rockets[0].command.kind]).toEqual([
      "quarantined",
      expect.stringContaining("3 times"),
      "coast",
    ]);
    fire();
    step(10);
    expect(report().usage.ops).toBe(usage.ops);
    load(mod);
    step();
    expect([report().status, report().faults, match.rockets[1].command.kind]).toEqual(["running", [], "turn"]);
  });

  test.each(["Array(1e9).indexOf(1)", "new ArrayBuffer(2e7)"])(
    "%s is quarantine at once, and afterwards launch runs again",
    (body) => {
      const { load, fire, step, report, said } = arena();
      const mod = guidance(
        `state: () => ({ n: 0 }), launch({ state }) { console.log("launch", state.n++); }, tick({ world }) { if (world.time === 0) ${body}; }`,
      );
      load(mod);
      fire();
      step();
      expect(report().status).toBe("quarantined");
      load(mod);
      step();
      expect([report().status, said]).toEqual(["running", ["launch 0", "launch 0"]]);
    },
  );
});

describe("throttling", () => {
  test("debt is paid by sitting out ticks, so spending averages what is earned", () => {
    const { mods, faults } = fly(guidance(`tick() { ${burn(90_000)} }`), {
      duration: 3,
      rules: { opsPerTick: 25_000 },
    });
    expect(faults).toEqual([]);
    expect(mods[0].hooks.tick.ops / 300 / 25_000).toBeCloseTo(1, 1);
    expect(mods[0].throttledTicks).toBeGreaterThan(200);
  });

  test("rockets and their hooks are served in rotation, and none starves", () => {
    const mod =
      guidance(`state: () => ({ thinks: 0, ticks: 0 }), airframe: { lifetime: 2 }, think({ state }) { state.thinks++; ${burn(30_000)} },
      tick({ state }) { state.ticks++; }, end({ state }) { console.log(JSON.stringify([state.thinks, state.ticks])); }`);
    const counts = fly(mod, { duration: 3, rules: { opsPerTick: 20_000 }, shots: shots(10) }).said.flatMap((line) =>
      JSON.parse(line),
    );
    expect(counts).toHaveLength(20);
    expect(Math.min(...counts)).toBeGreaterThan(10);
    expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
  });

  test("a skipped launch, think or end stays due, and elapsed tells how late it is", () => {
    const hooks = ["launch", "think", "end"].map(
      (hook) => `${hook}({ rocket, elapsed }) { console.log("${hook}", elapsed > 0); ${burn(20_000)} }`,
    );
    const { said } = fly(guidance(`thinkEvery: 9, airframe: { lifetime: 0.5 }, ${hooks}`), {
      duration: 1,
      rules: { opsPerTick: 10_000 },
      shots: shots(5),
    });
    expect(["launch", "think", "end"].map((hook) => said.filter((line) => line.startsWith(hook)).length)).toEqual([
      5, 5, 5,
    ]);
    expect(said.filter((line) => line === "launch true")).toHaveLength(4);
  });

  test("plans that run until opsLeft is spent share the budget evenly, and are never throttled", () => {
    const mod = guidance(
      "tick({ world }) { let steps = 0; while (world.opsLeft > 0) steps++; if (world.time === 0.99) console.log(steps); }",
    );
    const { said, mods, faults } = fly(mod, { duration: 1, rules: { opsPerTick: 50_000 }, shots: shots(5) });
    expect([faults, mods[0].throttledTicks, new Set(said).size]).toEqual([[], 0, 1]);
    expect(mods[0].hooks.tick.ops / 100).toBeGreaterThan(45_000);
  });

  test("work that the host does is charged", () => {
    const walls = (count) => Array.from({ length: count }, (_, index) => ({ x: index, y: 99, width: 1, height: 1 }));
    const cost = (count) =>
      fly(guidance("tick({ world }) { world.raycast(vec(0, 99), vec(2000, 99)); }"), { walls: walls(count) }).mods[0]
        .hooks.tick.ops;
    expect(cost(1000)).toBeGreaterThan(cost(1) + 999);
  });
});

describe("faults and output", () => {
  test.each([
    ["null.x", "exception", "TypeError"],
    ['throw "text"', "exception", 'Threw "text"'],
    ["rocket.steerAlong(vec(0, 0))", "command", "not zero"],
    ["rocket.steerTo(world.players[0])", "command", "Pass its position"],
    ["rocket.steerTo()", "command", "got undefined"],
    ['rocket.turn("5")', "command", 'got "5"'],
    ["rocket.accelerate({ x: 0 / 0, y: 0 })", "command", "NaN"],
    ["rocket.lock(3)", "command", "a contact"],
    ["rocket.scan(500)", "command", "an object of options"],
    ["Date.now()", "exception", "world.time"],
    ["rocket.steerto(vec(1, 1))", "exception", "rocketthink check"],
  ])("%s costs that call only, names its line, and is counted", (body, kind, message) => {
    const mod = guidance(
      `think({ rocket }) { rocket.turn(900); },\ntick({ rocket, world }) { rocket.detonate(); ${body}; }`,
    );
    const { faults, mods, rocket } = fly(mod, { duration: 0.5 });
    expect(faults).toMatchObject([
      { kind, hook: "tick", line: 3, time: 0, count: 50, message: expect.stringContaining(message) },
    ]);
    expect([mods[0].status, rocket.end, rocket.track.at(-1)[4] > 0]).toEqual(["running", "flying", true]);
  });

  test("a fault in an imported file names that file, and an async hook's is not lost", () => {
    const files = {
      "main.js": guidance("async tick() { await 0; fail(); }", 'import { fail } from "./lib/a (b)";'),
      "lib/a (b).ts": "export function fail(): void {\n  throw new Error('no');\n}",
    };
    expect(fly(files).faults).toMatchObject([{ file: "test/lib/a (b).ts", line: 2, message: "Error: no" }]);
  });

  test("faults in ever new places are folded, and throwing leaks nothing", () => {
    const cases = Array.from({ length: 200 }, (_, index) => `case ${index}: throw new Error();\n`).join("");
    const mod = guidance(`tick({ world }) { switch (Math.round(world.time * 100) % 200) {\n${cases}} }`);
    const [short, long] = [3, 9].map((duration) => fly(mod, { duration }));
    expect(long.faults).toHaveLength(limits.MAX_DISTINCT_FAULTS + 1);
    expect(long.reports[0].memoryBytes).toBe(short.reports[0].memoryBytes);
  });

  test("logs are capped in length and rate, and say so", () => {
    const { said } = fly(
      guidance('tick() { console.log("x".repeat(5000)); for (let i = 0; i < 100; i++) console.log(i); }'),
      { duration: 1 },
    );
    expect(said[0]).toBe(`${"x".repeat(limits.MAX_MESSAGE_LENGTH)}… (cut)`);
    expect(said.length).toBeLessThanOrEqual(limits.LOG_BURST_LINES + 100 * limits.LOG_LINES_PER_TICK + 1);
    expect(said.filter((line) => line.startsWith("Log output was cut"))).toHaveLength(1);
  });

  test("drawing is capped and says so, and a bad shape is skipped", () => {
    const { match, load, fire, step, said } = arena();
    match.apply({ type: "drawing", enabled: true });
    load(
      guidance(
        "tick({ draw }) { draw.circle(vec(0 / 0, 0), 1); for (let i = 0; i < 600; i++) { draw.line(vec(0, 0), vec(i, 1)); if (i < 20) draw.plot('p' + i, i); } }",
      ),
    );
    fire();
    step(3);
    expect(match.mods.shapesOf(match.rockets[0])).toHaveLength(limits.DRAW_POINTS_PER_CALL / 2);
    expect(said).toEqual([
      expect.stringContaining("skipped"),
      expect.stringContaining("Plots were cut"),
      expect.stringContaining("Drawing was cut"),
    ]);
  });
});

describe("memory", () => {
  test("an honest mod with 4 MB live and cyclic typed-array garbage flies ten minutes with no fault and no missed tick", () => {
    const top =
      "const table = Array.from({ length: 20_000 }, (_, i) => ({ i, cell: [i] })), grid = new Float64Array(150_000);";
    const tick =
      "const costs = new Float64Array(1024); const walk = (n) => (n ? walk(n - 1) : costs[0]); rocket.turn(walk(2) + table.length / grid.length);";
    const mod = guidance(`airframe: { lifetime: 600 }, tick({ rocket }) { ${tick} }`, top);
    const { faults, mods, reports } = fly(mod, { duration: 600, rules: { maxLifetime: 600 } });
    expect(fly(mod).reports[0].memoryBytes).toBeGreaterThan(4e6);
    expect([faults, reports[0].status, mods[0].hooks.tick.calls]).toEqual([[], "running", 60_000]);
    expect(mods[0].hooks.tick.peak).toBeLessThan(2000);
  });

  test("garbage from many rockets in one tick is collected between their calls", () => {
    const mod = guidance("tick() { const cycle = { bytes: new Uint8Array(200_000) }; cycle.self = cycle; }");
    expect(fly(mod, { duration: 0.1, rules: { opsPerTick: 1e7 }, shots: shots(100) }).faults).toEqual([]);
  });

  test("more mods than wasm instances all fly, and keep their memory while parked", () => {
    const { load, fire, step, said } = arena();
    const count = limits.MAX_WASM_INSTANCES + 10;
    for (let index = 0; index < count; index++) {
      load(
        guidance(`tick({ world }) { n += ${index}; if (world.time === 0.02) console.log(n); }`, "let n = 0;"),
        `m${index}`,
      );
      fire(`m${index}`);
    }
    step(3);
    expect(said).toEqual(Array.from({ length: count }, (_, index) => String(3 * index)));
    expect(engine.size).toBeLessThanOrEqual(limits.MAX_WASM_INSTANCES);
  });

  test("a mod that loads in a wasm instance after a crash there counts the same ops as before", () => {
    const honest = () =>
      fly(guidance("tick({ rocket }) { rocket.steerTo(vec(Math.random(), 500)); }"), { duration: 0.2 }).mods;
    const before = honest();
    fly(
      "",
      { duration: 1, shots: [{ by: "shooter", mod: "hog" }] },
      { hog: modOf(readCase("runaway-mods/heap-left-full.js"), "hog") },
    );
    expect(honest()).toEqual(before);
  });
});
