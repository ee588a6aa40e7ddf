// Whatever is outside the subset is a fault at load, on its line, that says what to write instead.
import { expect, test } from "vitest";
import { linkMod } from "../../../runtime/loader/link.ts";
import { tryLoad } from "../../../runtime/scheduler/try-load.ts";
import { engine, guidance, modOf } from "../../support/fly.ts";

const faultsOf = (top) => tryLoad(engine, modOf(`${top}\n${guidance("tick() {}")}`)).faults;
const inFunction = (body, parameters = "a: Float64Array, n: number") =>
  `function f(${parameters}) { "use fast";\n${body}\n}`;

test.each([
  ['const s = "text";', "Use numbers, or an enum"],
  ["return null;", "Use NaN or -1"],
  ["return a[0] === undefined;", "?? 0"],
  ["console.log(n);", "log them in the hook"],
  ["const list = []; list[0] = n;", "an array cannot grow"],
  ["return a[0][1];", "row * columns + column"],
  ["return new Map();", "Use typed arrays"],
  ["return a.map((x) => x);", "Write a for loop"],
  ["const list = [1]; list.push(n);", "as long as it can get"],
  ["return a.subarray(1);", "with an offset"],
  ["const list = new Array(n);", "new Array(n).fill(0)"],
  ["for (const key in a) n++;", "for…of"],
  ["try { n++; } finally { n--; }", "Catch errors in the hook"],
  ["throw n;", "throw a new Error"],
  ["return Math.max(...a);", "Write each item out"],
  ["return Math.sin(1, 2);", "Math.sin takes 1 argument, and is given 2"],
  ["return Math.sine(n);", "Math.sine"],
  ["return typeof n;", "typeof is not compiled"],
  ["return this;", "Pass in what it needs"],
  ["return arguments[0];", "is not available"],
  ["return n[0];", "unless it has a type"],
  ["const p = { x: 1 }; p.x = 2;", "return a new object"],
  ["return vec(1, 2).z;", "has no field z"],
  ["return vec(1, 2).add(n);", "add(number) is not compiled"],
  ["return vec(1, 2).toString();", "toString() is not compiled"],
  ["let x = 1; x = n > 1;", "Keep it to one type"],
  ["let x; if (n) x = 1; return x;", "x may be read before it has a value"],
  ["switch (n) { case 0: let x = 1; case 1: n = x; }", "x may be read before it has a value"],
  ["n = x; let x = 1;", "before its declaration"],
  ["const x = 1; x++;", "Declare it with let"],
  ["return n === true;", "never equal"],
  ["const g = () => g(); g();", "Move it to the top level"],
  ["const list = [1]; list[0] = n > 1;", "is a boolean, where a number is needed"],
  ["return 1n;", "Math.imul"],
  ["class A {}", "Move it out"],
  ["const [x = 1] = a;", "Name each part"],
  [`return ${"-(".repeat(250)}n${")".repeat(250)};`, "nested over 200 deep"],
  [`return n${" + n".repeat(250)};`, "nested over 200 deep"],
  [`return [${"n, ".repeat(200)}];`, "a constant outside the function"],
])("%s", (body, advice) => {
  expect(faultsOf(inFunction(body))).toMatchObject([
    { kind: "load", line: 2, message: expect.stringContaining(advice) },
  ]);
});

test.each([
  ["a plain function", `const g = (x) => x;\n${inFunction("return g(n);")}`, 3, 'Begin its body with "use fast" too'],
  ["a module's variable", `let count = 0;\n${inFunction("return count;")}`, 3, "Make it a const, or pass it in"],
  ["an assignment to one", `let count = 0;\n${inFunction("count++;")}`, 3, "keep it in a typed array"],
  ["a list of vectors", inFunction("", "points: Vec[]"), 1, "in one Float64Array"],
  ["a constant list of them", `const AT = [vec(1, 2)];\n${inFunction("return AT[0].x;")}`, 3, "in one Float64Array"],
  [
    "a type that contains itself",
    `interface Tree { a: Tree; b: Tree; c: Tree }\n${inFunction("", "tree: Tree")}`,
    2,
    "tree has a type that",
  ],
  ["an optional parameter", inFunction("", "n?: number"), 1, "with a default"],
  ["a missing return", inFunction("if (n) return 1;"), 1, "may end without a result"],
  [
    "a wrong argument",
    `${inFunction("return 1;")}\nfunction g() { "use fast"; return f(1, 2); }`,
    4,
    "f takes a Float64Array as a",
  ],
  [
    "a recursive result with no type",
    inFunction("if (n) return vec(n, f(a, 0)); return Vec.zero;"),
    1,
    "give it the return type Vec",
  ],
  ["an async function", 'async function f() { "use fast"; }', 1, "Make it a plain function"],
  ["a method", 'const o = {\nf() { "use fast"; } };', 2, "at the top level of a file"],
  ["a whole file", '"use fast";', 1, "at the top level of a file"],
  ["a late directive", 'function f() { let a;\n"use fast"; }', 2, "Move it up"],
  ["a change to Math", `${inFunction("")}\nMath.random = () => 0;`, 4, "would not see this change"],
  [
    "257 functions",
    Array.from({ length: 257 }, (_, at) => `function f${at}() { "use fast"; }`).join("\n"),
    257,
    "may compile 256 functions",
  ],
  [
    "200 arrays at once",
    inFunction(
      `${Array.from({ length: 200 }, (_, at) => `const a${at} = [n];`).join("")} ${Array.from({ length: 200 }, (_, at) => `a${at}[0]++;`).join("")}`,
    ),
    1,
    "128 arrays at once",
  ],
  ["too much code", inFunction("n = n + 1; ".repeat(10_000)), 1, "may compile 100,000 characters"],
  [
    "inner functions that double the code at each level",
    inFunction(
      `const g0 = () => n++; ${Array.from({ length: 30 }, (_, at) => `const g${at + 1} = () => g${at}() + g${at}();`).join("")} g30();`,
    ),
    1,
    "too large once its inner functions are inlined",
  ],
])("%s", (_, source, line, advice) => {
  expect(faultsOf(source)).toMatchObject([{ kind: "load", line, message: expect.stringContaining(advice) }]);
});

test("each line that is outside the subset is a fault, and nothing that only follows from one is", () => {
  const source = `${inFunction('const s = "a";\nn += s;\nconsole.log(n);\nreturn n;')}\nfunction g(a: Float64Array) { "use fast"; return f(a, 1); }`;
  expect(faultsOf(source).map(({ line }) => line)).toEqual([2, 4]);
});

test("a function's body is checked even if a parameter is refused", () => {
  expect(faultsOf(inFunction("n += points[0].x;\nreturn null;", "points: Vec[], n")).map(({ line }) => line)).toEqual([
    1, 3,
  ]);
});

test("a syntax error is reported as one", () => {
  expect(faultsOf(inFunction("const x = ;"))).toMatchObject([
    { line: 2, message: expect.stringContaining("SyntaxError") },
  ]);
});

test("a file that nothing imports is not compiled, so a mod has the same program wherever it is sent", () => {
  const files = { "mod.json": '{ "api": 1 }', "main.ts": `${inFunction("return n;")}\n${guidance("")}` };
  const withAttempts = modOf({ ...files, "a.ts": inFunction("return 2;"), "b.ts": inFunction("return null;") });
  expect([withAttempts.program, tryLoad(engine, withAttempts).faults]).toEqual([modOf(files).program, []]);
});

test("a library's function cannot be called from compiled code", () => {
  const library = modOf(
    { "mod.json": '{ "api": 1 }', "main.ts": 'export function g() { "use fast"; return 1; }' },
    "lib",
  );
  const main = `import { g } from "lib";\n${inFunction("return g();")}\n${guidance("")}`;
  const mod = linkMod(
    modOf({ "mod.json": '{ "api": 1, "dependencies": { "lib": "*" } }', "main.ts": main }),
    () => library,
  );
  expect(tryLoad(engine, mod).faults).toMatchObject([
    { line: 3, message: expect.stringContaining("call a function from the hook") },
  ]);
});
