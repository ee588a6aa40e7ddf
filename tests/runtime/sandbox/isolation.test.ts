import { preludeSource } from "virtual:sandbox-build";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BINDINGS } from "../../../runtime/bindings/table.ts";
import { Random } from "../../../runtime/common/hash.ts";
import { LOAD_OPS, MIB, MOD_MEMORY_BYTES } from "../../../runtime/common/limits.ts";
import { createEngine } from "../../../runtime/sandbox/engine.ts";
import { ModInstance } from "../../../runtime/sandbox/mod-instance.ts";
import { arena, enemy, engine, evaluate, fly, guidance, modOf, shipped } from "../../support/fly.ts";

test("no clock, timer, file, network or host object is there to reach", () => {
  const globals = evaluate(
    "Object.getOwnPropertyNames(new Function('return this')()).filter((name) => !/Array|Error|^Weak(Map|Set)/.test(name))",
  );
  const language = `Object Function Iterator parseInt parseFloat isNaN isFinite decodeURI decodeURIComponent encodeURI encodeURIComponent escape
    unescape Infinity NaN undefined eval Number Boolean String Math Reflect Symbol globalThis BigInt RegExp JSON Proxy Map Set DataView Promise`;
  expect(globals.sort()).toEqual([...language.split(/\s+/), "console", "structuredClone", "__thrownAt"].sort());
});

describe("imports", () => {
  test.each([
    "node:fs",
    "fs",
    "/etc/passwd",
    "../quake3/main.ts",
    "./../test/main.ts",
    "https://example.com/x.js",
    "rocketthink/prelude",
    "rocketthink/runtime",
    "./missing",
    "constructor",
  ])("%s is a load fault that names it, statically and dynamically", (specifier) => {
    const fault = { kind: "load", file: "test/main.js", line: 2, message: expect.stringContaining(`"${specifier}"`) };
    expect(fly({ "main.js": `\nimport { x } from "${specifier}"; export default {};` }).faults).toMatchObject([fault]);
    expect(
      fly({ "main.js": `\nawait import("${specifier}").catch(() => {}); export default {};` }).faults,
    ).toMatchObject([fault]);
    expect(fly({ "main.js": `\nexport default { tick() { import("${specifier}"); } };` }).faults).toMatchObject([
      fault,
    ]);
  });

  test("code made with eval can import no more than the mod can", () => {
    const { faults } = fly(
      guidance(`tick() { new Function('return import("rocketthink/prelude")')().then(() => console.log("in")); }`),
    );
    expect(faults).toMatchObject([{ kind: "load" }]);
  });
});

/** quake3 flies beside the mod under test. Checks each tick that every rocket is within the rules. */
function flyBeside(source, { onEngine = engine, ticks = 20, rules = {}, reloadAt = -1 } = {}) {
  const { match, load, fire, step } = arena(
    { rules, others: [enemy("t", 700, 100)], walls: [{ x: -300, y: 50, width: 9, height: 9 }] },
    onEngine,
  );
  match.apply({ type: "load", mod: shipped.quake3 });
  match.apply({ type: "drawing", enabled: true });
  fire("quake3");
  if (source) load(source);
  // The mod under test fires backwards, so that none of its blasts reaches the target.
  if (source) fire("test", Math.PI);
  for (let tick = 0; tick < ticks; tick++) {
    if (tick === reloadAt) load(source);
    step();
    for (const { speed, acceleration, x, y } of match.rockets) {
      const isLegal =
        speed >= 300 &&
        speed <= 1500 &&
        Math.hypot(acceleration.x, acceleration.y) <= 2000.001 &&
        Number.isFinite(x + y);
      if (!isLegal) throw new Error(`A rocket broke the rules at tick ${tick}`);
    }
  }
  const [{ x, y, vx, vy }] = match.rockets;
  const reports = JSON.parse(JSON.stringify(match.mods.mods()));
  match.close();
  return { quake3: { x, y, vx, vy }, report: reports[1] };
}

describe.each([
  "Object.defineProperty(Object.prototype, 'x', { get: () => 1e308, set() {} })",
  "Object.prototype.toJSON = () => ({ members: 5, airframe: { speed: [] } })",
  "Array.prototype[Symbol.iterator] = function* () { for (;;) yield 1; }",
  "Number.isFinite = () => true; Object.freeze = (x) => x; JSON.stringify = () => '{'",
  "for (const key of Object.getOwnPropertyNames(Vec.prototype)) Vec.prototype[key] = () => 0 / 0",
  "String.prototype.slice = () => 'x'.repeat(1e6); Error.prototype.name = { toString() { throw 1; } }",
  "Object.defineProperty(Object.getPrototypeOf(Float64Array.prototype), 'length', { get() { this.fill(0 / 0); this.buffer.transfer(); return 1e9; } })",
])("tampering harms no one else: %s", (tamper) => {
  const body =
    "rocket.steerAlong(rocket.forward.perp()); draw.path([rocket.position]); console.log(rocket.scan()); state.a = [new Uint8Array(9)]; null.x";
  test("at the top level", () => {
    const { quake3 } = flyBeside(guidance(`tick({ rocket, draw, state }) { ${body}; }`, `${tamper};`), {
      reloadAt: 10,
    });
    expect(quake3).toEqual(flyBeside().quake3);
  });

  // Some tampering at the top level stops the mod from loading, so only this form is sure to reach the hook.
  test("in a hook", () => {
    const tick = `tick({ rocket, draw, state }) { if (rocket.age === 0) { ${tamper}; } ${body}; }`;
    const { quake3, report } = flyBeside(guidance(tick), { reloadAt: 10 });
    expect(report.usage.hooks.tick.calls).toBeGreaterThan(0);
    expect(quake3).toEqual(flyBeside().quake3);
  });
});

describe("a mod that has the prelude's own link to the host", async () => {
  const leaky = await createEngine(`globalThis.link = globalThis.hostLink;\n${preludeSource}`);
  const alone = flyBeside(undefined, { onEngine: leaky, ticks: 5 }).quake3;
  const double = fc.oneof(
    fc.double(),
    fc.integer({ min: -2, max: 8 }),
    fc.constantFrom(Number.NaN, Number.POSITIVE_INFINITY, 2 ** 31, -(2 ** 31), 1e308),
  );

  test("can call any host function with anything, at any time", () => {
    const argument = fc.oneof(
      double.map(String),
      fc.string({ unit: "binary" }).map((text) => JSON.stringify(text)),
      fc.constantFrom("undefined", "null", "{}", "9n", "Symbol()", '"x".repeat(1e4)', "[]", "link"),
      fc.tuple(double, double).map(([x, y]) => `{ x: ${x}, y: ${y}, id: ${x} }`),
      fc.tuple(double, double).map(([range, halfAngle]) => `{ range: ${range}, halfAngle: ${halfAngle} }`),
    );
    const call = fc
      .tuple(fc.constantFrom(...BINDINGS), fc.array(argument, { maxLength: 7 }))
      // A fast path is the SDK's own method, and throws as that does. A detonation would end the test's flight.
      .filter(([{ name }]) => name !== "detonate")
      .map(([{ group, name, isFastPath }, args]) =>
        isFastPath ? `try { link.${group}.${name}.call(${args}); } catch {}` : `link.${group}.${name}(${args});`,
      );
    const property = fc.property(
      fc.array(call, { minLength: 1, maxLength: 12 }),
      fc.uint8Array({ maxLength: 64 }),
      (calls, bytes) => {
        const top = `const poke = () => { new Uint8Array(link.sharedBuffer).set([${bytes}]); ${calls.join("")} return {}; }; poke();`;
        const { quake3, report } = flyBeside(guidance("state: poke, tick() { poke(); }", top), {
          onEngine: leaky,
          ticks: 5,
          reloadAt: 2,
        });
        expect(quake3).toEqual(alone);
        expect([report.status, report.faults]).toEqual(["running", []]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("every stopping point", () => {
  const busy = guidance(`params: { p: { default: 1 } }, state: () => ({ seen: [] }), airframe: { lifetime: 0.03 },
    launch({ state, rocket }) { state.seen.push(...rocket.scan()); },
    tick({ rocket, world, draw }) { draw.line(rocket.position, world.players[1].position); Promise.resolve().then(() => rocket.turn(world.walls.length)); },
    end({ outcome }) { console.log(outcome); }`);

  test("of every hook leaves the match running and the rules kept", { tags: "long" }, () => {
    const peak = Math.max(
      ...Object.values(flyBeside(busy, { ticks: 4 }).report.usage.hooks).map((usage) => usage.peak),
    );
    const stopped = new Set();
    for (let opsPerCall = 0; opsPerCall <= peak; opsPerCall++) {
      const { report, quake3 } = flyBeside(busy, { ticks: 4, rules: { opsPerCall } });
      expect(report.faults.filter(({ kind }) => kind !== "budget")).toEqual([]);
      expect(quake3.x).toBeGreaterThan(23.9);
      for (const { hook } of report.faults) stopped.add(hook);
    }
    expect(stopped).toEqual(new Set(["launch", "tick", "end"]));
  });

  test("of loading is a load fault, and leaves the wasm instance fit for the next", () => {
    const mod = modOf(busy);
    const loadWith = (allowance) => {
      const program = new ModInstance(engine, mod, new Random(0, ""), { log() {} });
      const { sandbox } = program;
      const attempt = sandbox.attempt.bind(sandbox);
      sandbox.attempt = (_, work) => attempt(allowance, work);
      const result = program.load();
      sandbox.close();
      return { message: result?.message, ops: sandbox.lastOps };
    };
    const whole = loadWith(LOAD_OPS);
    expect(whole.message).toBeUndefined();
    for (let allowance = 0; allowance < whole.ops - 1000; allowance += 23)
      expect(loadWith(allowance).message).toMatch(/^Stopped after/);
    expect(loadWith(LOAD_OPS)).toEqual(whole);
  });
});

test("a mod can fill the memory that the docs state, and not much more", () => {
  const fill = (bytes) =>
    fly(
      guidance(
        `tick() { for (let n = 0; n < ${bytes / 2 ** 16}; n++) kept.push(new ArrayBuffer(2 ** 16)); }`,
        "const kept = [];",
      ),
    );
  expect(fill(MOD_MEMORY_BYTES).faults).toEqual([]);
  expect(fill(MOD_MEMORY_BYTES + MIB / 8).faults).toMatchObject([{ kind: "memory" }]);
});
