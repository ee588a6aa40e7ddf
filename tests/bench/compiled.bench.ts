// Times "use fast" functions beside the same source in V8 and in QuickJS. To add isolated-vm as an arm, install it in
// some folder, under a Node that it has binaries for, and name that folder in ISOLATED_VM.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCase } from "../support/fly.ts";
import { ROOT } from "../support/folders.ts";
import { bundled } from "./bundled.ts";
import { printReport } from "./report.ts";

const inProcess = await bundled("compiled/race.ts");
const KERNELS = readCase("compiled/kernels.ts");
const whole = (value) => Math.round(value).toLocaleString("en");

test("kernels", async () => {
  const sdk = ["vec", "numbers"].map((name) => readFileSync(join(ROOT, `sdk/${name}.ts`), "utf8")).join("\n");
  const { ISOLATED_VM = "" } = process.env;
  const results = await inProcess("raceKernels", KERNELS, sdk, ISOLATED_VM);
  expect(results.flatMap(({ said }) => said)).toEqual([]);
  const ratios = results.map(({ micros }) => micros.map((time) => time / micros[1]).toSpliced(1, 1));
  const means = ratios[0].map((_, arm) =>
    Math.exp(ratios.reduce((sum, row) => sum + Math.log(row[arm]), 0) / ratios.length),
  );
  const cells = (row) => row.map((ratio) => ratio.toFixed(ratio < 10 ? 2 : 0));
  printReport(
    "Time as a multiple of V8's",
    [
      "Kernel",
      "V8, µs",
      "Compiled",
      "Interpreted",
      ...(ISOLATED_VM ? ["isolated-vm"] : []),
      "Ops: compiled; interpreted",
      "ns an op",
    ],
    [
      ...results.map(({ name, micros, ops }, at) => [
        name,
        micros[1].toFixed(1),
        ...cells(ratios[at]),
        ops.map(whole).join("; "),
        ((1000 * micros[0]) / ops[0]).toFixed(1),
      ]),
      ["Geometric mean", "", ...cells(means), "", ""],
    ],
  );
});

test("calls", async () => {
  const results = await inProcess("raceCalls", [
    ["Three numbers", 'function f(a, b, c) { "use fast"; return a + b * c; }', "f(i, 0.5, 3)"],
    ["One number, handed back", 'function f(a) { "use fast"; return a; }', "f(i)"],
    ["A typed array", 'function f(a: Float64Array, x) { "use fast"; a[0] += x; }', "f(list, i)"],
    ["A Vec, and a new one", 'function f(v: Vec, x) { "use fast"; return v.scale(x); }', "f(v, i)"],
  ]);
  expect(results).toHaveLength(4);
  printReport(
    "One pass of a script's loop around a call: compiled; interpreted",
    ["Takes", "ns", "Ops"],
    results.map(({ name, nanos, ops }) => [
      name,
      nanos.map(whole).join("; "),
      ops.map((count) => count.toFixed(1)).join("; "),
    ]),
  );
});

test("loading 500 lines", async () => {
  const functions = KERNELS.match(/^function .*?^}/gms).filter((text) => text.includes('"use fast"'));
  const names = functions.map((text) => /^function (\w+)/.exec(text)[1]);
  const copy = (number) =>
    functions.map((text) => text.replace(new RegExp(`\\b(${names.join("|")})\\b`, "g"), `$1${number}`));
  const added = [];
  for (const text of [1, 2, 3].flatMap(copy))
    if ([...functions, ...added].join("\n").split("\n").length < 500) added.push(text);
  const lines = [...functions, ...added].join("\n").split("\n").length;
  const constants = KERNELS.match(/^const (STEP|F|H|T|DX) .*/gm);
  const text = [KERNELS.split("\n")[1], ...constants, ...functions, ...added, "export default {};"];
  expect(lines).toBeGreaterThanOrEqual(500);
  const mod = text.join("\n");
  const changed = "$& const version = VERSION;";
  const saves = {
    "A hook": mod.replace("export default {}", "export default { tick: () => VERSION }"),
    "A constant": mod.replace("STEP = 0.04", "STEP = 0.04VERSION"),
    "The longest function": mod.replace(/^function search\(.*\s+"use fast";/m, changed),
    "Every function": mod.replaceAll('"use fast";', changed),
  };
  const rows = [];
  for (const [name, save] of Object.entries(saves)) {
    expect(save).toContain("VERSION");
    const times = await inProcess("raceLoads", save);
    rows.push([
      name,
      ...Object.values(times).map(([fast, plain]) => `${(fast - plain).toFixed(1)} to ${plain.toFixed(0)}`),
    ]);
  }
  printReport(
    `What ${lines} compiled lines add to the ms from text to a loaded mod`,
    ["The save changes", "Saves 1 to 10", "Saves 11 to 60"],
    rows,
  );
});

test("runaways", async () => {
  const endless = (body, top = "") =>
    `${top}\nfunction f(x, y, n) { "use fast"; for (;;) { ${body} } } export const run = () => f(1.5, 1e-320, 12345);`;
  const scattered = `const T = new Int32Array(2 ** 21);
    function link() { "use fast"; for (let i = 0; i < T.length; i++) T[i] = (Math.imul(i, 1664525) + 1013904223) & (T.length - 1); } link();`;
  const cases = [
    ["Interpreted: an empty loop", "export function run() { for (;;); }"],
    ["Interpreted: subnormal products", "export function run() { for (let x, y = 1e-320; ; ) x = y * 1.5; }"],
    ["An empty loop", endless("")],
    ["A chain of sums and products", endless(`x = ${"(".repeat(20)}x${" * 0.5 + 1)".repeat(20)}; if (x < 0) return;`)],
    ["A chain of divisions and roots", endless("x = Math.sqrt(3 / (1 / x + 1)); if (x < 0) return;")],
    ["A chain of conversions", endless(`${"x = (x * 1.5) | 0; ".repeat(9)} if (x === 0.5) return;`)],
    ["Subnormal products", endless("y = y * 1.5 / 1.5; if (y < 0) return;")],
    [
      "Unpredictable branches",
      endless(
        `n = Math.imul(n, 1664525) + 1013904223 | 0; ${[20, 23, 26, 29].map((bit) => `if (n & ${2 ** bit}) T[0]++;`).join(" ")}`,
        "const T = new Int32Array(1);",
      ),
    ],
    ["Chasing pointers through 8 MiB", endless("n = T[n];", scattered)],
    ["Scattered stores in 8 MiB", endless("n = Math.imul(n, 1664525) + 1013904223 | 0; T[n >>> 11] += 1;", scattered)],
    ["Copying 4 MiB", endless("A.set(B);", "const A = new Uint8Array(2 ** 22), B = new Uint8Array(2 ** 22);")],
    ["Huge angles", endless("x = Math.sin(x) * 1e300;")],
    ["Powers", endless("x = Math.pow(x, 0.37) + Math.atan2(x, 3) + Math.hypot(x, 0.1) % 1;")],
    ["Whole remainders", endless("n = (n * 4000000007 + 1e18) % 1000003;")],
    ["Random numbers", endless("x = Math.random();")],
    ["Making arrays", endless("x = new Float64Array(1)[0] + [1, x].slice()[0];")],
    ["Recursion", 'function f(n) { "use fast"; return n ? f(n - 1) + f(n - 1) : 1; } export const run = () => f(300);'],
  ];
  const results = await inProcess("timeRunaways", cases, 1_000_000);
  expect(results).toHaveLength(cases.length);
  printReport(
    "Until a hook's million ops are spent, in ms",
    ["Runaway", "First", "Later"],
    results.map(({ name, first, later }) => [name, first.toFixed(1), later.toFixed(1)]),
  );
});
