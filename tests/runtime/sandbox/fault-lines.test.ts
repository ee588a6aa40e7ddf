// Each fault must name a line that is marked `// here`.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compileMod } from "../../../runtime/loader/compile.ts";
import { arena, fly, readCase } from "../../support/fly.ts";
import { ROOT } from "../../support/folders.ts";

const HELPERS = `
function add(a, b) { return a + b; }
function total(count) {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += i;
  return sum;
}
class Oops extends Error {
  constructor() { super("oops"); }
}`;
const BEFORE = "\nlet n = 0, nothing;\nfor (let i = 0; i < 3; i++) n += i;\nconst most = 3\n\n";
const PLACES = {
  hook: (code) => `${HELPERS}\nexport default { tick({ rocket }) {${BEFORE}${code}\nn = add(n, 1);\n} };`,
  "async hook": (code) => `${HELPERS}\nexport default { async tick({ rocket }) {${BEFORE}${code}\nn++;\n} };`,
  "top level": (code) => `${HELPERS}${BEFORE}${code}\nexport default {};`,
};

const OVERRUNS = [
  "while (true) {} // here",
  "for (;;); // here",
  "do { // here\n} while (true); // here",
  "while (n >= 0) { // here\n n++; // here\n}",
  "for (let i = 0; i < most; i--) { // here\n let unused = 1; // here\n}",
  "outer: while (true) { // here\n for (let i = 0; i < 2; i++) continue outer; // here\n}",
  "if (most)\n while (true); // here",
  "const list = [1];\nfor (const item of list) list[list.length] = item; // here",
  "while (true) n = add(n, 1); // here",
  "while (true) total(3000); // here",
  "while (true) [1, 2, 3].forEach( // here\n (item) => item); // here",
  "const big = Array(300).fill(1), copy = () => big.toSorted();\nwhile (true) copy(); // here",
  "const spin = () => {\n while (true); // here\n};\nfor (const item of [1, 2]) spin(item);",
  "new Promise(() => {\n while (true); // here\n});",
  "try {\n while (true); // here\n} catch {\n n = 0;\n}",
  "Array(2 ** 31).indexOf(1); // here",
  "/(a+)+b/.test('a'.repeat(40)); // here",
];

const EXCEPTIONS = [
  "const { position } = nothing; // here",
  "const [first] = nothing; // here",
  "let first;\n[first] = nothing; // here",
  "for (const { x } of [null]) // here\n n++;",
  "for (const item of 5) // here\n n++;",
  "const all = [...null]; // here",
  "const sum = 1n + 1; // here",
  "const has = 'a' in 5; // here",
  "const text = `a\u0024{Symbol()}`; // here",
  "const early = late; // here\nconst late = 1;",
  "most = 4; // here",
  "const { a } = { a: 1 }\nn = 2 * a++ // here\nn++",
  "[most] = [4]; // here",
  "class Child extends 5 {} // here",
  "class Child {\n field = nothing.x; // here\n}\nnew Child();",
  "function take({ x }) {} // here\ntake();",
  "switch (nothing.x) { // here\n case 1: n++;\n}",
  "if (n < 0) n++;\nelse if (nothing.x) // here\n n--;",
  "throw 'text'; // here",
  "throw undefined; // here",
  "if (most) throw { code: 1 } // here",
  "throw new Oops(); // here",
  "try {\n throw 1;\n} catch {}\nthrow 1; // here",
  "try {\n nothing.x; // here\n} catch (error) {\n throw error;\n}",
  "try {\n throw 'text'; // here\n} finally {\n n++;\n}",
  "const deeper = () => 1 + deeper(); // here\ndeeper();",
  "const hoard = new ArrayBuffer(1e8); // here",
];

function expectMarkedLine(source, file = "test.ts") {
  const [{ line, file: named }] = fly({ [file]: source }).faults;
  expect(`${named}: ${source.split("\n")[line - 1]}`).toMatch(new RegExp(`^${file}: .*// here`));
}

test.each(readdirSync(join(ROOT, "tests/cases/inputs/lines")))("%s", (file) =>
  expectMarkedLine(readCase(`inputs/lines/${file}`)),
);

test.each([...OVERRUNS, ...EXCEPTIONS])("%j", (code) => {
  for (const place of Object.values(PLACES)) expectMarkedLine(place(code));
  expectMarkedLine(PLACES.hook(code).replaceAll("\n", "\r\n"), "test.js");
});

test("a file with a name outside Latin-1 is named", () => {
  const files = {
    "main.ts": 'export { default } from "./追跡.ts";',
    "追跡.ts": "export default { tick() {\nfor (;;);\n} };",
  };
  expect(fly(files).faults[0]).toMatchObject({ file: "test/追跡.ts", line: 2 });
});

test("line marks cost a hook no ops", () => {
  const source = `export default { tick() {
    let n = 0; while (n < 3) n++; if (n) do n--; while (n); for (;;) break;
    const { a } = { a: n }; let b = a; { const n = b; } n++; const [c] = [b]; for (const d of [c]) for (const e in [d]) n += e;
    class Empty {} } };`;
  const marked = compileMod({ id: "test", files: { "test.js": source } });
  const [withMarks, without] = [marked, { ...marked, modules: { "test.js": { code: source } } }].map((mod) => {
    const { match, fire, step, report } = arena();
    match.apply({ type: "load", mod });
    fire();
    step(10);
    return report().usage.hooks.tick;
  });
  expect(marked.modules["test.js"].code).not.toBe(source);
  expect(withMarks).toEqual(without);
});
