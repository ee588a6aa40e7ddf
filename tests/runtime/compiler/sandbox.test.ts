// Compiled code shares QuickJS's memory, so whatever it is passed, it must stay within its arrays and its budget.
import { describe, expect, test } from "vitest";
import { LoadedModule, moduleMod, withoutDirectives } from "../../support/compiled.ts";
import { engine, readCase } from "../../support/fly.ts";

function run(source, allowance) {
  const module = new LoadedModule(engine, moduleMod(source));
  const [result, { ops, said }, isAlive] = [module.call("run", allowance), module, !module.sandbox.death];
  const usedBytes = module.sandbox.usedBytes;
  module.close();
  return { result, ops, said, isAlive, usedBytes };
}

const WRITER = `import { Vec, vec } from "rocketthink/sdk";
  function typed(a: Float64Array) { "use fast"; let sum = a.length; for (let i = 0; i < a.length; i++) sum += a[i]++; return sum; }
  function plain(a: number[]) { "use fast"; let sum = a.length; for (let i = 0; i < a.length; i++) sum += a[i]++; return sum; }
  function held(o: { a: Float64Array, n: number }) { "use fast"; return typed(o.a) + o.n; }
  function length(v: Vec) { "use fast"; return v.length(); }
  function add(a, b) { "use fast"; return a + b; }
  const growing = new ArrayBuffer(32, { maxByteLength: 64 }), shared = new SharedArrayBuffer(16, { maxByteLength: 64 });
  const [tracking, fixed, onShared] = [new Float64Array(growing), new Float64Array(growing, 16, 2), new Float64Array(shared)];`;

function bothWays(expression) {
  const source = `${WRITER}\nexport function run() { try { return String(${expression}); } catch (error) { return String(error); } }`;
  const [fast, slow] = [run(source), run(withoutDirectives(source))];
  expect(fast.result).toEqual(slow.result);
  return fast;
}

test.each([
  ["a detached buffer", "(typed(tracking), growing.transfer(), [typed(tracking), typed(fixed)])", "0,0"],
  ["a buffer that has shrunk", "(typed(tracking), growing.resize(24), [typed(tracking), typed(fixed)])", "6,0"],
  ["a buffer that has grown", "(typed(tracking), growing.resize(64), typed(tracking))", "12"],
  ["a shared buffer that has grown", "(typed(onShared), shared.grow(64), typed(onShared.fill(1)))", "16"],
  ["views that overlap", "[typed(fixed), typed(tracking), tracking]", "2,6,1,1,2,2"],
  [
    "a NaN whose bits look like a pointer",
    "(new Int32Array(growing).fill(-10), add(typed(tracking), 0) + tracking.join())",
    "NaNNaN,NaN,NaN,NaN",
  ],
])("%s is used as it now is", (_, expression, result) => {
  expect(bothWays(expression)).toMatchObject({ result, said: [] });
});

test.each([
  ["typed(new Float32Array(2))", "a was not a plain Float64Array"],
  ["typed(new Proxy(tracking, {}))"],
  ["typed({ length: 2, 0: 1, 1: 2 })"],
  ["typed(new (class extends Float64Array { get length() { return 1; } })(4))"],
  ["typed(Object.defineProperty(new Float64Array(2), 'length', { value: 1e4 }))"],
  ["typed(Object.create(tracking))"],
  ["typed(growing)"],
  ["typed(null)"],
  ["typed()"],
  ["plain([1, , 2])", "a was not a plain number[]"],
  ["plain([1, {}, '2'])"],
  ["plain(Object.freeze([1, 2]))"],
  ["plain(new Array(3))"],
  ["plain(new Proxy([1], {}))"],
  ["plain(Object.defineProperty([1, 2], 0, { get: () => 5, set() {} }))"],
  ["plain((function () { return arguments; })(1, 2))"],
  [
    "held({ a: tracking, get n() { growing.transfer(); return 1; } })",
    "o was not a plain { a: Float64Array, n: number }",
  ],
  ["held(Object.create({ a: tracking, n: 1 }))"],
  ["held(new Proxy({ a: tracking, n: 1 }, {}))"],
  ["length({ x: 3, y: 4 })", "v was not a plain Vec"],
  ["length(new Vec('3', 4))"],
  ["[add(1, 2), add('1', 2), add(1n, 2n), add(1), add({ valueOf: () => 3 }, true)]", "a was not a plain number"],
])("%s is left to the interpreter, with one warning", (expression, reason = "was not a plain") => {
  expect(bothWays(expression).said).toEqual([expect.stringContaining(reason)]);
});

test("a mod cannot reach or replace what the host keeps for its compiled functions", () => {
  const source = `const T = new Int8Array(1); function f() { "use fast"; return T.length; }
    export function run() {
      let taken;
      for (const key of [-1, 999, "x"]) Object.defineProperty(Array.prototype, key, { get() { taken = this; } });
      for (const slot of [-1, 999, "x", "length", ...Array(30).keys()]) __compiled("test", slot, new Int8Array(9));
      return String([f(), taken]);
    }`;
  expect(run(source).result).toBe("1,");
});

test("arrays that are made in a loop or a recursion are freed as it goes, and the rest at its end", () => {
  const source = `function make(n): Float64Array { "use fast"; return n ? make(n - 1).fill(make(n - 1)[0] + 1) : new Float64Array(20000); }
    function f() {
      "use fast";
      let kept = new Int32Array(100000);
      const first = kept;
      for (let i = 0; i < 100; i++) { const next = new Int32Array(100000); next[0] = kept[0] + 1; kept = next; }
      if (first[0] === 0) throw new Error(\`\${kept[0]} \${make(7)[0]}\`);
    }
    export function run() { let last; for (let i = 0; i < 20; i++) try { f(); } catch (error) { last = error.message; } return last; }`;
  const { result, usedBytes } = run(source);
  expect([result, usedBytes < 1_000_000]).toEqual(["100 7", true]);
});

test("an array that does not fit is out of memory", () => {
  const source = 'function f() { "use fast"; return new Float64Array(2e6); } export const run = () => f();';
  expect(run(source).result).toMatchObject({ kind: "memory" });
});

describe("the budget", () => {
  const SHORT = 'function short(n) { "use fast"; for (let i = 0; i < 9; i++) n += Math.sin(i); return n; }';
  test.each([
    ["an empty loop", 'function f() { "use fast";\nfor (;;); }', 2],
    [
      "a loop around a short one",
      'function f() { "use fast"; let n = 0;\nwhile (n >= 0)\nfor (let i = 0; i < 9; i++) n++; }',
      2,
    ],
    [
      "a loop inside a short one",
      'function f() { "use fast"; for (let i = 0; i < 9; i++)\ndo i = 0; while (i < 1); }',
      2,
    ],
    [
      "a loop around a call",
      `${SHORT.replace("n; }", `n${" + n".repeat(90)}; }`)} function f() { "use fast";\nfor (;;)\nshort(1); }`,
      2,
    ],
    ["a script's loop around a call", `${SHORT} function f() {\nfor (;;) short(1); }`, 2],
    ["recursion that branches", 'function f(n = 60) { "use fast";\nreturn n ? f(n - 1) + f(n - 1) : 1; }', 2],
    ["a loop that makes arrays", 'function f() { "use fast";\nfor (;;)\nnew Float64Array(999); }', 2],
    ["a loop of slow remainders", 'function f(n = 1e308) { "use fast"; let sum = 0;\nfor (;;) sum += n % 1e-300; }', 2],
    ["a loop in a try", 'function g() { "use fast";\nfor (;;); }\nfunction f() { for (;;) try { g(); } catch {} }', 2],
  ])("%s is stopped, on its line", (_, source, line) => {
    const { result, ops, isAlive } = run(`${source}\nexport const run = () => f();`, 200_000);
    expect({ ...result, isAlive }).toMatchObject({ kind: "budget", line, isAlive: true });
    expect(ops).toBeLessThan(210_000);
  });

  test("a script that swallows the interrupt is stopped all the same", () => {
    const source = 'function f() { "use fast"; for (;;); } export function run() { for (;;) new Promise(() => f()); }';
    expect(run(source, 200_000).result).toMatchObject({ kind: "budget" });
  });

  test("wherever the ops run out, a call leaks nothing and the next one works", () => {
    const source = `function g(n): number[] { "use fast"; const list = [n, n % 0.3]; return n > 0 ? g(n - 1) : list; }
      function f() { "use fast"; return { a: g(3), b: new Int8Array(9) }; } export const run = () => f().a.join();`;
    const module = new LoadedModule(engine, moduleMod(source));
    module.call("run");
    const [{ ops }, { usedBytes }] = [module, module.sandbox];
    const results = Array.from({ length: ops }, (_, allowance) => module.call("run", allowance));
    expect(new Set(results.map((result) => result.kind ?? result))).toEqual(new Set(["budget", "0,0"]));
    expect([module.call("run"), module.sandbox.usedBytes - usedBytes < 2000]).toEqual(["0,0", true]);
    module.close();
  });

  test("subnormal numbers cost more, on every processor", () => {
    const source = (
      start,
    ) => `function f(x) { "use fast"; let sum = 0; for (let i = 0; i < 1e5; i++) sum = x * 1.5; return sum; }
      export const run = () => String(f(${start}));`;
    // An op is 10 ns, and a slow processor takes 40 to 50 ns over such a product.
    expect((run(source("1e-320")).ops - run(source("1")).ops) / 1e5).toBeGreaterThan(4);
  });

  test("each kernel takes under a fifteenth of its interpreted ops", () => {
    const text = readCase("compiled/kernels.ts");
    const names = [...text.matchAll(/^export \w+ (\w+)/gm)].map(([, name]) => name);
    const [fast, slow] = [text, withoutDirectives(text)].map((source) => new LoadedModule(engine, moduleMod(source)));
    const isCheap = (name) => [fast, slow].every((module) => module.call(name) === "") && fast.ops < slow.ops / 15;
    expect(names.filter((name) => !isCheap(name))).toEqual([]);
    for (const module of [fast, slow]) module.close();
  });
});
