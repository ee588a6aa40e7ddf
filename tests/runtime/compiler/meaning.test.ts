// Deleting the directive changes the ops and nothing else.
import { describe, expect, test } from "vitest";
import { findDifference, LoadedModule, moduleMod, withoutDirectives } from "../../support/compiled.ts";
import { engine, readCase } from "../../support/fly.ts";

const SDK = 'import { clamp, closestApproach, matrix, timeToGo, toRadians, Vec, vec } from "rocketthink/sdk"; ';
const SHOW = `const show = (v) => Object.is(v, -0) ? "-0" : typeof v === "object" && v
  ? v.constructor.name + "(" + Object.entries(v).map(([key, part]) => key + ":" + show(part)) + ")" : String(v);`;

/** Returns what the expression gives when compiled, having checked that it gives the same when interpreted. */
function agreed(files, expression, file = "main.ts") {
  const all = typeof files === "string" ? { [file]: files } : files;
  const main = `${SDK}${all[file]}\n${SHOW}\nexport const run = () => (show(${expression}), show(${expression}));`;
  const [fast, slow] = [(text) => text, withoutDirectives].map((edit) => {
    const texts = Object.entries({ ...all, [file]: main }).map(([path, text]) => [path, edit(text)]);
    const module = new LoadedModule(engine, moduleMod(Object.fromEntries(texts), file));
    const result = module.call("run");
    module.close();
    return { result, said: module.said, isCompiled: module.mod.program !== undefined };
  });
  expect(fast).toEqual({ result: slow.result, said: [], isCompiled: true });
  return fast.result;
}

const fast = (parameters, body) => `function f(${parameters}) { "use fast"; ${body} }`;

describe("generated programs give the interpreter's bits", () => {
  test("120 of them", () => {
    for (let seed = 0; seed < 6; seed++) expect(findDifference(engine, seed, 20)).toBeUndefined();
  });

  test("3,000 of them", { tags: ["long"] }, () => {
    for (let seed = 6; seed < 156; seed++) expect(findDifference(engine, seed, 20)).toBeUndefined();
  });
});

test("each of the benchmark's kernels gives the interpreter's result", () => {
  const text = readCase("compiled/kernels.ts").replace(/^import .*/m, 'import type { Rect } from "rocketthink/sdk";');
  const names = [...text.matchAll(/^export \w+ (\w+)/gm)].map(([, name]) => name);
  expect(agreed(text, `[${names.map((name) => `${name}()`)}]`)).not.toMatch(/NaN|undefined/);
});

test.each([
  ["recursion", fast("n", "return n < 2 ? n : f(n - 1) + f(n - 2);"), "f(12)", "144"],
  ["400 calls deep", fast("n, at: Vec", "return n ? f(n - 1, at.add(vec(1, 0))) : at.x;"), "f(400, Vec.zero)", "400"],
  [
    "mutual recursion",
    `function f(n): boolean { "use fast"; return n === 0 || g(n - 1); }\nconst g = (n): boolean => { "use fast"; return n !== 0 && f(n - 1); }`,
    "f(7)",
    "false",
  ],
  [
    "a recursive pair",
    'function f(n): [number, number] { "use fast"; if (n < 1) return [0, 1]; const [a, b] = f(n - 1); return [b, a + b]; }',
    "f(10)",
    "Array(0:55,1:89)",
  ],
  [
    "defaults",
    fast("a, b = 2 * Math.PI, on = true", "return on ? a + b : a;"),
    "[f(1), f(1, undefined, false), f(1, 2), f.length, f.name]",
  ],
  [
    "patterns as parameters",
    fast("{ x, y }: Vec, [a, b]: number[]", "return x * a + y * b;"),
    "f(vec(1, 2), [3, 4])",
    "11",
  ],
  ["a mixed tuple", fast("[at, size]: [Vec, number]", "return [size, at, size > 1];"), "f([vec(1, 2), 3])"],
  [
    "an object that is passed on whole",
    `interface P { x: number; name: string }\n${fast("a: P, b: P", "return a.x > b.x ? a : b;")}`,
    'f({ name: "a", x: 1 }, { x: 2, name: "b" }).name',
    "b",
  ],
  [
    "a class's instance",
    `class P { x = 1; y = 2 }\n${fast("p: Readonly<{ y: number }>", "return p.y;")}`,
    "f(new P())",
    "2",
  ],
  [
    "a Vec for a VecLike",
    `import type { VecLike } from "rocketthink/sdk";\n${fast("a: VecLike", "return vec(1, 1).add(a).add({ x: 1, y: 0 });")}`,
    "f(vec(1, 2))",
    "Vec(x:3,y:3)",
  ],
  [
    "the SDK's functions",
    `import type { Mover } from "rocketthink/sdk";\n${fast("a: Mover, b: Mover", "return { near: closestApproach(a, b), left: clamp(timeToGo(a, b), 0, toRadians(90)) };")}`,
    "f({ position: vec(0, 0), velocity: vec(9, 1) }, { position: vec(9, 9), velocity: Vec.zero })",
  ],
  [
    "a matrix",
    `import type { Matrix } from "rocketthink/sdk"; const M = matrix(2, 2, [1, 2, 3, 4]);\n${fast("m: Matrix", "return m.data[m.columns] + M.data[3];")}`,
    "f(M)",
    "7",
  ],
  [
    "enums",
    `enum Mode { Off, Slow = 5, Quick }\nconst enum Bit { A = 1 << 3 }\n${fast("mode: Mode", "switch (mode) { case Mode.Off: return 0; case Mode.Quick: return Bit.A; default: return -1; }")}`,
    "[f(0), f(5), f(6)]",
    "Array(0:0,1:-1,2:8)",
  ],
  [
    "names for Math's members",
    `const { sin, PI: pi } = Math, cos = Math.cos;\n${fast("x", "return sin(x) + cos(pi);")}`,
    "f(1)",
  ],
  [
    "constants that scripts change",
    `const T = [1, 2], S = { gain: 1, at: vec(1, 2) };\n${fast("", "return T[T.length - 1] * S.gain + S.at.y;")}`,
    "(T.push(T.length), S.gain++, f())",
  ],
  [
    "a constant that is made by a compiled function",
    `const A = f(2), B = f(A);\n${fast("x", "return x * x;")}`,
    "B",
    "16",
  ],
  [
    "one array passed twice",
    fast("a: number[], b: [number, number]", "a[0] = 5; return b[0];"),
    "((list) => f(list, list))([1, 2])",
    "5",
  ],
  [
    "buffers that change places",
    fast("a: Int32Array, b: Int32Array", "for (let i = 0; i < 3; i++) { b[0] = a[0] + 1; [a, b] = [b, a]; } return a;"),
    "f(new Int32Array(1), new Int32Array(2))",
    "Int32Array(0:3,1:0)",
  ],
  ["arrays that are made", fast("n", "return new Array(n).fill(1.5);"), "f(2)", "Array(0:1.5,1:1.5)"],
  [
    "an empty array",
    fast("", "const none = new Array(0).fill(0); return { none, copy: none.slice(), more: [] };"),
    "f()",
  ],
  [
    "a name that hides a constant",
    `const x = 1;\n${fast("", "let sum = x; { const x = 2; sum += x; } for (const x of [4, 8]) sum += x; return sum + x;")}`,
    "f()",
    "16",
  ],
  [
    "an inner function",
    fast("n", "let sum = 0; add(n); function add(x) { if (x < 0) return; sum += x; } return sum + (add(1), sum);"),
    "f(3)",
    "7",
  ],
  [
    "a vector made from its own parts",
    fast("v: Vec", "for (let i = 0; i < 3; i++) v = vec(v.y, v.x + v.y); return v;"),
    "f(vec(1, 1))",
    "Vec(x:3,y:5)",
  ],
  ["use as a callback", fast("x, i", "return x * i;"), "[3, 4].map(f)", "Array(0:0,1:4)"],
  [
    "a boolean in a typed array",
    fast("a: Uint8Array", "a[0] = a.length > 0; return a[0] + (a[0] > 0);"),
    "f(new Uint8Array(1))",
    "2",
  ],
  [
    "a counter that passes 32 bits",
    fast("", "let n = 2147483600; for (let i = 0; i < 99; i++) n++; return n;"),
    "f()",
    "2147483699",
  ],
  [
    "a product that passes 53 bits",
    fast("", "let n = 3; for (let i = 0; i < 50; i++) n = n * 3 + 1; return n;"),
    "f()",
  ],
])("%s", (_, source, expression, expected) => {
  expect(agreed(source, expression)).toEqual(expected ?? expect.any(String));
});

test("functions, constants and types come from the mod's other files", () => {
  const files = {
    "main.ts": `import triple, { type Point, TABLE } from "./lib"; import * as lib from "./lib/more.js";
      ${fast("p: Point", "return triple(p.x) + lib.half(TABLE[1]) + lib.SCALE;")}`,
    "lib/index.ts": `export * from "./more.ts"; export { TABLE } from "./table.ts";
      export default function triple(x) { "use fast"; return 3 * x; }`,
    "lib/more.ts":
      'export interface Point { x: number }\nexport const SCALE = Math.exp(0), half = (x) => { "use fast"; return x / 2; }',
    "lib/table.ts": "export const TABLE = Float32Array.from([1, 5])",
  };
  expect(agreed(files, "f({ x: 2 })")).toBe("9.5");
});

test.each([
  ['{import("rocketthink/sdk").Vec}', ""],
  ["{Point}", '/** @typedef {import("rocketthink/sdk").Vec} Point */'],
  ["{VecLike}", '/** @import { VecLike } from "rocketthink/sdk" */'],
  ["{Point}", "/** @typedef {{ x: number, y: number }} Point */"],
  ["{Point}", "/**\n * @typedef {object} Point\n * @property {number} x\n * @property {number} y\n */"],
])("JSDoc names a type as %s %s", (type, heading) => {
  const source = `${heading}\n/** @param ${type} p */ ${fast("p", "return p.x + p.y;")}`;
  expect(agreed(source, "f(vec(1, 2))", "main.js")).toBe("3");
});

test("JavaScript gives its types in JSDoc", () => {
  const source = `const make = () => new Int16Array(2);
    /** @type {Int16Array} */ const T = make();
    /**
     * @param {Float64Array} xs The values.
     * @param {{ from: number }} range
     */
    export function f(xs, range, gain) { "use fast"; return xs[range.from] * gain + T.length; }`;
  expect(agreed(source, "f(new Float64Array([1, 2]), { from: 1 }, 3)", "main.js")).toBe("8");
});

test.each([
  [
    "a throw",
    `\nif (n > 1)\nthrow new RangeError(\`\${n / 3} is over \${1}\`);`,
    "f(2)",
    3,
    /^RangeError: 0.6666666666666666 is over 1$/,
  ],
  ["a number that QuickJS prints in its own way", `\nthrow new Error(\`\${n}\`);`, "f(2 ** -24)", 2, /^Error: 5.96/],
  ["a negative length", "\nreturn new Float64Array(n);", "f(-1)", 2, /^RangeError/],
  ["a length of 2 ** 31", "\nreturn new Uint8Array(n);", "f(2 ** 31)", 2, /^RangeError/],
  ["a fraction for an Array's length", "\nreturn new Array(n).fill(0);", "f(1.5)", 2, /^RangeError/],
  ["a copy that is too long", "\nnew Int8Array(2).set(new Int8Array(n));", "f(3)", 2, /^RangeError/],
  ["a copy to a negative offset", "\nnew Int8Array(2).set(new Int16Array(1), n);", "f(-1)", 2, /^RangeError/],
  ["endless recursion", "\nreturn 1 + f(n);", "f(1)", 2, /^Stack overflow/],
])("%s is the same fault, on the same line", (_, body, expression, line, message) => {
  expect(agreed(fast("n", body), expression)).toMatchObject({ line, message: expect.stringMatching(message) });
});

test("a constant that is read before the top level reaches it throws, as in the interpreter", () => {
  const source = `let early; try { f(); } catch (error) { early = String(error); }\nconst LATE = 2;\n${fast("", "return LATE;")}`;
  expect(agreed(source, "[early, f()]")).toMatch(/ReferenceError.*1:2/);
});

test.each([
  ["a[3]", "3"],
  ["a[-1]", "-1"],
  ["a[n / 2]", "0.5"],
  ["a[n / 0 - Infinity]", "NaN"],
  ["a[n * 2 ** 32] = 1", "4294967296"],
  ["a[(n | 0) - 2]++", "-1"],
])("%s is a fault on its line, which names the index", (access, index) => {
  const module = new LoadedModule(
    engine,
    moduleMod(`${fast("a: Int8Array, n", `\n${access};`)}\nexport const run = () => f(new Int8Array(3), 1);`),
  );
  expect(module.call("run")).toEqual({
    kind: "exception",
    line: 2,
    message: `RangeError: There is no element ${index} in \`a\`, whose length is 3.`,
  });
  module.close();
});
