// A save compiles only what it changed. Whatever came before, the program has to be the one that a first load makes.
import { afterEach, expect, test, vi } from "vitest";
import { Random } from "../../../runtime/common/hash.ts";
import { FunctionUnit } from "../../../runtime/compiler/check/function.ts";
import { compileSource } from "../../../runtime/loader/compile.ts";
import { readCase } from "../../support/fly.ts";
import { randomModule } from "../../support/random-programs.ts";

const check = vi.spyOn(FunctionUnit.prototype, "check");
afterEach(() => check.mockClear());

let ids = 0;
const newId = () => `mod${++ids}x`;
const filesOf = (files) => (typeof files === "string" ? { "main.ts": files } : files);

/** Compiles each version in turn as one mod, and again as a new mod. Returns the functions that each save checked. */
function save(versions, chooseTraced = () => false) {
  const id = newId();
  return versions.map((version, at) => {
    const isTraced = chooseTraced();
    const compile = (as) => {
      const { program, modules } = compileSource(
        { id: as, files: { "mod.json": '{"api":1}', ...filesOf(version) } },
        isTraced,
      );
      return JSON.stringify({ program, modules }).replaceAll(as, "mod");
    };
    check.mockClear();
    const saved = compile(id);
    const checked = check.mock.calls.map(([{ name }]) => name).sort();
    expect(saved, `version ${at}`).toBe(compile(newId()));
    return { checked, isCompiled: saved.includes("wasmBase64") };
  });
}

const fn = (name, parameters, body) => `function ${name}(${parameters}) { "use fast";\n${body}\n}\n`;
/** Too long to be inlined. */
const LONG = `let s = 0; ${"s = s * 0.5 + 1;".repeat(40)}`;
const BYSTANDER = fn("bystander", "a: Float64Array, i", "for (let k = 0; k < i; k++) a[k] = READ; return a[i];");
const READ = "const READ = Math.random();\n";

test.each([
  ["a hook", `${fn("f", "x", "return x;")}export default { tick() { f(1); } };`, "f(1)", "f(2)", []],
  ["the lines above", `//\n${fn("f", "a: number[]", "return a[9];")}`, "//", "//\n\n\n", []],
  [
    "a function above",
    `//\n${fn("f", "a: number[]", "return a[9];")}`,
    "//",
    `const NEW = [1];${fn("g", "i", "return NEW[i];")}`,
    ["g"],
  ],
  ["a body", fn("f", "x", "return x + 1;"), "+ 1", "+ 2", ["f"]],
  [
    "a folded constant",
    `const A = 1, Z = 0;\nconst B = A * 2;\n${fn("f", "x", "return x * B;")}`,
    "A = 1",
    "A = 3",
    ["f"],
  ],
  [
    "a constant's type",
    `const make = (): Int8Array => 0;\nconst A = make();\n${fn("f", "i", "return A[i];")}`,
    "Int8",
    "Int16",
    ["f"],
  ],
  ["an enum", `enum E { a = 1, b }\n${fn("f", "", "return E.b;")}`, "a = 1", "a = 5", ["f"]],
  [
    "a type inside a type",
    `type A = Int8Array; interface B { a: A }\n${fn("f", "b: B", "return b.a[0];")}`,
    "Int8",
    "Int16",
    ["f"],
  ],
  ["a JSDoc comment", `/** @param {Int8Array} a */\n${fn("f", "a", "return a[0];")}`, "Int8", "Int16", ["f"]],
  [
    "a @typedef",
    `/** @typedef {Int8Array} T */ 0;\n/** @param {T} a */\n${fn("f", "a", "return a[0];")}`,
    "Int8",
    "Int16",
    ["f"],
  ],
  ["what a global's name means", `//\n${fn("f", "", "return Infinity;")}`, "//", "const Infinity = 3;", ["f"]],
  [
    "a function inlined twice over",
    fn("h", "x", "return x + 1;") + fn("g", "x", "return h(x);") + fn("f", "x", "return g(x);"),
    "+ 1",
    "+ 2",
    ["f", "g", "h"],
  ],
  [
    "the line of an inlined function",
    `${fn("f", "a: number[]", "return g(a);")}//\n${fn("g", "a: number[]", "return a[9];")}`,
    "//",
    "\n\n",
    [],
  ],
  [
    "a callee's callee",
    fn("h", "", `${LONG} return s + 7;`) + fn("g", "", `${LONG} return h();`) + fn("f", "", "return g();"),
    "+ 7",
    "+ 8",
    ["g", "h"],
  ],
  [
    "a result's type, from afar",
    fn("h", "", `${LONG} return s + 7;`) + fn("g", "", `${LONG} return h();`) + fn("f", "", "return g();"),
    "+ 7",
    "> 7",
    ["f", "g", "h"],
  ],
  [
    "whether a callee's callee makes arrays",
    fn("h", "", `${LONG} return s + 7;`) + fn("g", "", `${LONG} return h();`) + fn("f", "", "return g();"),
    "+ 7",
    "+ new Int8Array(2)[0]",
    ["g", "h"],
  ],
  [
    "whether a function is called",
    fn("g", "a: number[], i", `${LONG} return a[i];`) + fn("f", "a: number[]", "return 77;"),
    "77",
    "g(a, 0)",
    ["f"],
  ],
  [
    "a recursive function's neighbour",
    fn("g", "n", "return n && g(n - 1);") + fn("f", "", "return 77;"),
    "77",
    "78",
    ["f"],
  ],
  [
    "a call that makes two functions recursive",
    fn("g", "n", "return 77;") + fn("f", "n", "return g(n);"),
    "77",
    "n && f(n - 1)",
    ["f", "g"],
  ],
])("a save that changes %s", (_, text, from, to, checked) => {
  const before = `${text}\n${READ}${BYSTANDER}`;
  const [first, second, undone] = save([before, before.replace(from, to), before]);
  expect(first.checked).toContain("bystander");
  expect(second).toEqual({ checked, isCompiled: true });
  expect(undone.checked).not.toContain("bystander");
});

test("a save that changes another file, or where a name leads", () => {
  const main = `import * as all from "./all.ts";\n${fn("f", "", "return all.GAIN;")}`;
  const files = {
    "main.ts": main,
    "all.ts": 'export * from "./a.ts"; import "./b.ts";',
    "a.ts": "export const GAIN = 1;",
    "b.ts": "export const GAIN = 2;",
  };
  const saves = save([
    files,
    { ...files, "a.ts": "export const GAIN = 3;" },
    { ...files, "all.ts": 'export * from "./b.ts";' },
    { ...files, "all.ts": 'export * from "./b.ts";', "b.ts": "\nexport const GAIN = 2, OTHER = 0;" },
    { ...files, "all.ts": 'export * from "./b.ts"; 0;', "b.ts": "export const GAIN = 2, OTHER = 0;" },
  ]);
  expect(saves.map(({ checked }) => checked.length)).toEqual([1, 1, 1, 1, 0]);
});

test("a save that makes a function recursive from afar, or that reorders functions which call each other", () => {
  const long = (name, result) => fn(name, "n", `${LONG} return ${result};`);
  const [f, g] = [fn("f", "n", "return g(n);"), long("g", "h(n)")];
  const rest = long("h", "n && f(n - 1)") + fn("e", "", "return f(1);");
  const saves = save([f + g + rest.replace("f(n - 1)", "n"), f + g + rest, g + f + rest]);
  expect(saves.slice(1)).toEqual([
    { checked: ["e", "f", "g", "h"], isCompiled: true },
    { checked: ["f", "g", "h"], isCompiled: true },
  ]);
});

test("a save that does not compile loses nothing of the one before", () => {
  const text = READ + BYSTANDER + fn("f", "", "return 1;");
  const saves = save([text, `${text} {`, text.replace("return 1", 'return "a"'), text]);
  expect(saves.slice(1)).toEqual([
    { checked: [], isCompiled: false },
    { checked: ["f"], isCompiled: false },
    { checked: [], isCompiled: true },
  ]);
});

test("a save that takes the mod past the steps at which inlining stops, or past the most constants", () => {
  const rest = fn("g", "x", "return x + 1;") + fn("f", "x", "return g(x);");
  const first = (count) => fn("first", "x", `${"x=x*x+x;".repeat(count)} return x;`);
  expect(save([first(1) + rest, first(3500) + rest]).at(-1).checked).toEqual(["f", "first", "g"]);

  const names = Array.from({ length: 257 }, (_, at) => `C${at}`);
  const reader = (name, some) => fn(name, "x", `${some.map((one) => `x += ${one};`).join("")} return x;`);
  const constants = names.map((name) => `const ${name} = Math.random();`).join("");
  const versions = [128, 129].map(
    (count) => constants + reader("f", names.slice(0, count)) + reader("g", names.slice(129)),
  );
  expect(save(versions).map(({ isCompiled }) => isCompiled)).toEqual([true, false]);
});

test("a function in a JSDoc comment is not one of the mod's", () => {
  const comment = '/** @typedef {number; function f(a: number[]) { "use fast"; return a[9]; }} T */ 0;';
  expect(save([comment + fn("g", "", "return 1;")])).toEqual([{ checked: ["g"], isCompiled: true }]);
});

test("each function works out its own constants, and pays only for the member of an enum that it reads", () => {
  const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
  const readers = (body) => many(110, (at) => fn(`f${at}`, "", body)).join("");
  const members = `enum E { ${many(1000, (at) => `m${at} = ${at}`)} }`;
  expect(save([members + readers("return E.m999;")])[0].isCompiled).toBe(true);

  const long = `enum E { m = Math.max(${many(950, () => 1)}) }`;
  const { modules } = compileSource({ id: "long", files: { "long.ts": long + readers("return E.m;") } }, false);
  expect(modules["long.ts"].problem.message).toContain("too large");
});

/** Each save moves, drops, restores or changes a random line or function, and some are traced. */
function saveAtRandom(seed, pieces, around) {
  const random = new Random(seed, "saves");
  const below = (count) => Math.floor(random.next() * count);
  let present = pieces;
  const versions = Array.from({ length: 12 }, () => {
    const at = below(present.length);
    const edits = [
      () => present.toSpliced(at, 1).toSpliced(below(present.length), 0, present[at]),
      () => present.with(at, `\n${present[at]}`),
      () => present.with(at, present[at].replace(/\b\d+\b/, below(9) + 1)),
      () => present.with(at, present[at].replace('"use fast";', `$& { ${LONG} }`)),
      () => present.with(at, present[at].replace('"use fast";', "$& new Int8Array(2);")),
    ];
    present = edits[below(edits.length)]();
    return around(below(6) === 0 ? present.toSpliced(at, 1) : present);
  });
  const saves = save(versions, () => below(4) === 0).filter(({ isCompiled }) => isCompiled);
  expect(saves.length).toBeGreaterThan(5);
  expect(saves.at(-1).checked.length).toBeLessThan(saves[0].checked.length);
}

function saveGenerated(seed) {
  const { functions, text } = randomModule(seed, 12);
  saveAtRandom(seed, functions, (some) => text.replace(functions.join("\n"), () => some.join("\n")));
}

test("random saves of generated programs", () => {
  for (let seed = 0; seed < 2; seed++) saveGenerated(seed);
});

test("random saves of many programs, and of the kernels", { tags: ["long"] }, () => {
  const kernels = readCase("compiled/kernels.ts").split(/^(?=function |const |export )/m);
  for (let seed = 2; seed < 6; seed++) {
    saveGenerated(seed);
    saveAtRandom(seed, kernels, (some) => some.join(""));
  }
});
