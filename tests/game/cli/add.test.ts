// The packages are local folders, so npm needs no public registry.

import { once } from "node:events";
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { x } from "tinyexec";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { cli } from "../../support/cli.ts";
import { editorErrors } from "../../support/editor.ts";
import { ROOT, tempFolder, writeFiles } from "../../support/folders.ts";

const LEAVE_A_FILE = `node -e "require('fs').writeFileSync(process.env.SCRIPT_EVIDENCE, '')"`;
const scripts = Object.fromEntries(
  ["preinstall", "install", "postinstall", "prepare", "prepack"].map((name) => [name, LEAVE_A_FILE]),
);
const packageOf = (name, files, more = {}) =>
  Object.fromEntries(
    Object.entries({ "package.json": { name, version: "1.2.3", license: "MIT", scripts, ...more }, ...files }).map(
      ([path, content]) => [`${name.split("/").at(-1)}/${path}`, content],
    ),
  );

const PACKAGES = {
  ...packageOf(
    "modern",
    {
      "index.js":
        'import half from "helper";\nexport const gain = (n) => half(n) * 6;\nexport const fail = (o) => o.a.b;',
      "index.d.ts": 'export { gain } from "./more/gain.js";\nexport function fail(o: object): void;',
      "more/gain.d.ts": "export function gain(n: number): number;",
      LICENSE: "The licence of modern.",
    },
    { type: "module", dependencies: { helper: "file:../helper" } },
  ),
  ...packageOf("helper", { "index.js": "module.exports = (n) => n / 2;", "LICENCE.md": "The licence of helper." }),
  ...packageOf("@old/school", {
    // Everything here is ordinary in a library, and a type error or missing in a mod's own code.
    "index.js": `var started = Date.now(), root = typeof window === "undefined" ? global : window;
      var n = 1; n = "one"; exports.twice = require("./twice"); exports.mode = process.env.NODE_ENV;`,
    "twice.js": "module.exports = function (n) { return 2 * n; };",
  }),
};
const MAIN = `import { defineGuidance } from "rocketthink/sdk";
import { gain } from "modern";
import { mode, twice } from "@old/school";
export default defineGuidance({ airframe: { speed: gain(100) + twice(50) }, think() { console.log(gain(1), mode); } });`;

const modWith = (main) => ({ "mods/m/mod.json": { api: 1 }, "mods/m/main.ts": main });
const read = (...path) => readFileSync(join(...path), "utf8");
const flight = async (folder, mod = "m") =>
  JSON.parse((await cli(folder, "run", "crossing", "--mod", mod, "--json")).stdout);

beforeAll(() => {
  process.env.SCRIPT_EVIDENCE = join(tempFolder(), "a script ran");
});

describe("a mod with an ES package and a scoped CommonJS one", { tags: ["long"] }, () => {
  let folder;
  let added;
  const copy = () => {
    const other = tempFolder();
    cpSync(folder, other, { recursive: true });
    return other;
  };
  beforeAll(async () => {
    folder = tempFolder({ ...PACKAGES, ...modWith(MAIN) });
    added = await cli(folder, "add", "m", "./modern", "./school");
  });

  test("holds each as readable source with every licence, and no script has run", () => {
    expect([added.status, added.stderr]).toEqual([0, ""]);
    expect(added.stdout).toMatch(/Added @old\/school 1\.2\.3 \(\d KiB, MIT, no types\)/);
    expect(added.stdout).toMatch(/Added modern 1\.2\.3 \(\d KiB, MIT, with types\)/);
    expect(read(folder, "mods/m/vendor/modern/index.js")).toMatch(/const gain = \(n\) =>/);
    expect(read(folder, "mods/m/vendor/modern/LICENSE.txt")).toMatch(/licence of helper\..*licence of modern\./s);
    expect(read(folder, "mods/m/vendor/modern/index.js")).not.toContain("rocketthink-add-");
    expect(existsSync(process.env.SCRIPT_EVIDENCE)).toBe(false);
  });

  test("flies the same after it is packed and installed elsewhere", async () => {
    const here = await flight(folder);
    expect([here.faults, here.logs[0].text]).toEqual([[], "3 production"]);
    const elsewhere = tempFolder();
    await cli(folder, "pack", "m", "-o", join(elsewhere, "m.zip"));
    expect((await cli(elsewhere, "install", "m.zip")).status).toBe(0);
    expect((await flight(elsewhere)).hash).toBe(here.hash);
    expect((await cli(elsewhere, "check", "m")).stdout).toBe("m: ok\n");
    await cli(elsewhere, "new", "mine", "--from", "m");
    expect(editorErrors(join(elsewhere, "mods/mine"))).toBe("");
  });

  test("has the packages' types in `check` and in an editor, and no report on their insides", async () => {
    expect((await cli(folder, "check", "m")).stdout).toBe("m: ok\n");
    expect(editorErrors(join(folder, "mods/m"))).toBe("");
    const wrong = writeFiles(copy(), modWith(MAIN.replace("gain(100)", 'gain("100")')));
    expect((await cli(wrong, "check", "m")).stdout).toMatch(/main\.ts:4:\d+: error TS2345.*m: 1 error/s);
    expect(editorErrors(join(wrong, "mods/m"))).toMatch(/^main\.ts\(4,\d+\): error TS2345.*\n$/);
  });

  test("is blamed at its own line for a fault inside a package", async () => {
    const main = 'import { fail } from "modern";\nexport default {\n  tick() { fail({}); },\n};';
    const [fault] = (await flight(writeFiles(copy(), modWith(main)))).faults;
    expect(fault).toMatchObject({ file: expect.stringMatching(/main\.ts$/), line: 3 });
  });

  test("can add a package again, which says where the old one is only if it was edited", async () => {
    const again = copy();
    const bundle = join(again, "mods/m/vendor/modern/index.js");
    expect((await cli(again, "add", "m", "./modern")).stdout.trim().split("\n")).toHaveLength(1);
    appendFileSync(bundle, "// my fix");
    const { stdout } = await cli(again, "add", "m", "./modern");
    expect(read(bundle)).not.toContain("my fix");
    await cli(again, "versions", /kept in Versions, as (m@\d+)/.exec(stdout)[1], "--restore");
    expect(read(bundle)).toContain("my fix");
  });
});

test("a package can come from a tarball", { tags: ["long"] }, async () => {
  const folder = tempFolder({
    ...packageOf("packed", { "index.js": "exports.n = 7;" }, { scripts: { postinstall: LEAVE_A_FILE } }),
    ...modWith('import { n } from "packed"; export default { think() { console.log(n); } };'),
  });
  await x("npm", ["pack", "./packed", "--no-update-notifier"], { nodeOptions: { cwd: folder }, throwOnError: true });
  expect((await cli(folder, "add", "m", "packed-1.2.3.tgz")).stderr).toBe("");
  expect([(await flight(folder)).logs[0].text, existsSync(process.env.SCRIPT_EVIDENCE)]).toEqual(["7", false]);
});

test.each([
  ["reads the clock from the global object", "exports.n = 7 + global.Date.now() + globalThis.Date.now();"],
  ["leaves out a module of Node's by its `browser` field", 'try { require("crypto"); } catch {} exports.n = 7;'],
  [
    "uses `window` only where there is no module system",
    'if (typeof module !== "undefined" ? module.exports : 0) exports.n = 7; else window.n = 7;',
  ],
])("a package that %s is added", { tags: ["long"] }, async (_, code) => {
  const folder = tempFolder({
    "usual/index.js": code,
    // npm takes the last of two keys, and published packages do have them.
    "usual/package.json": '{ "name": "usual", "main": "x", "main": "index.js", "browser": { "crypto": false } }',
    ...modWith('import { n } from "usual"; export default { think() { console.log(n, typeof globalThis.Date); } };'),
  });
  expect((await cli(folder, "add", "m", "./usual", "@types/usual")).stderr).toBe("");
  expect((await flight(folder)).logs[0].text).toBe("7 undefined");
});

test("a name that the registry lacks is refused in one sentence", { tags: ["long"] }, async () => {
  const registry = createServer((_, response) => response.writeHead(404).end("{}")).listen(0, "127.0.0.1");
  await once(registry, "listening");
  vi.stubEnv("npm_config_registry", `http://127.0.0.1:${registry.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    registry.close();
  });
  const { stderr } = await cli(tempFolder(modWith("")), "add", "m", "gl-matirx");
  expect(stderr).toBe('npm could not fetch gl-matirx: the registry has no package named "gl-matirx".\n');
});

test("a package that mod.json lists as a library mod is refused with the way out", { tags: ["long"] }, async () => {
  const manifest = { api: 1, dependencies: { helper: "^1.2.3" } };
  const folder = tempFolder({ ...PACKAGES, ...modWith(""), "mods/m/mod.json": manifest });
  expect((await cli(folder, "add", "m", "./helper")).stderr).toContain("is for library mods. Delete it there first.");
});

describe("a package is refused, and not even the good one beside it is written,", { tags: ["long"] }, () => {
  test.each([
    ["for a module of Node's", 'require("node:fs");', 'it needs Node\'s "node:fs" module'],
    ["for a global of Node's", "exports.f = () => Buffer.from([]);", "it needs Node, which the sandbox does not have"],
    ["for the DOM", "exports.f = () => document.body;", "it needs the DOM, which the sandbox does not have"],
    ["for a module of Node's in a function", 'exports.f = () => require("fs");', 'it needs Node\'s "fs" module'],
    [
      "for sloppy code that cannot be kept",
      "exports.f = function () { return arguments.callee; };",
      "it uses `arguments.callee`",
    ],
    ["for a missing import", 'require("absent");', 'it imports "absent"'],
    ["for a throw as it loads", 'throw new Error("no");', "it does not load in the sandbox. Error: no. Nothing"],
    ["for its size", `exports.text = "${"x".repeat(2 ** 20)}";`, "it is too large"],
  ])("%s", async (_, code, reason) => {
    const folder = tempFolder({ ...PACKAGES, ...packageOf("wrong", { "index.js": code }), ...modWith("") });
    const { status, stderr } = await cli(folder, "add", "m", "./helper", "./wrong");
    expect([status, stderr]).toEqual([2, expect.stringContaining(`Cannot add wrong: ${reason}`)]);
    expect(readdirSync(join(folder, "mods/m")).sort()).toEqual(["main.ts", "mod.json"]);
  });
});

test.each([
  [["lone", "./helper"], "lone is a lone file, and packages need a folder"],
  [["quake3", "./helper"], "rocketthink new my-quake3 --from quake3"],
  [["m", "github:someone/something"], "npm would run its scripts"],
  [["m", "absent/file.tgz"], "there is no such folder or file"],
  [["m", "@types/lodash"], "its types come with it"],
  [["gl-matrix"], "Usage: rocketthink add <mod> <packages...>"],
])("add %j is refused with the next step", async (args, message) => {
  const folder = tempFolder({ ...PACKAGES, ...modWith(""), "mods/lone.ts": "export default {};" });
  expect(await cli(folder, "add", ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("an import of a package that has not been added names the command", async () => {
  const [{ message, line }] = (await flight(tempFolder(modWith(MAIN)))).faults;
  expect([message, line]).toEqual([expect.stringContaining("rocketthink add m modern"), 2]);
});

test("the sample of an added package, format 1, still flies and type-checks", async () => {
  const folder = tempFolder();
  cpSync(join(ROOT, "tests/samples/added-package-1"), join(folder, "mods/m"), { recursive: true });
  expect((await flight(folder)).logs[0].text).toBe("3");
  expect((await cli(folder, "check", "m")).stdout).toBe("m: ok\n");
});
