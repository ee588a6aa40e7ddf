import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MAX_SOURCE_BYTES } from "../../../runtime/common/limits.ts";
import { listMods, readMod } from "../../../runtime/node/read-mods.ts";
import { tryLoad } from "../../../runtime/scheduler/try-load.ts";
import { engine, fly, guidance } from "../../support/fly.ts";
import { ROOT, tempFolder } from "../../support/folders.ts";

const reportsIn = (folder) =>
  Object.fromEntries([...listMods(folder)].map(([id, listing]) => [id, tryLoad(engine, readMod(listing))]));
const faultOf = (files) => Object.values(reportsIn(tempFolder(files)))[0].faults[0];
const MOD = guidance('params: { é: { default: 1, help: "naïve" } }');

test("a mod of api 1, with every field of mod.json, loads", () => {
  expect(reportsIn(join(ROOT, "tests/samples/mods-1")).sample).toMatchObject({
    name: "Sample",
    status: "running",
    faults: [],
  });
});

describe("imports", () => {
  test.each(["./lib/gain.ts", "./lib/gain.js", "./lib/gain", "./lib", "./lib/../lib/plain", "./lib/plain.js"])(
    "%s",
    (specifier) => {
      const files = {
        "main.ts": guidance("launch() { console.log(gain); }", `import { gain } from "${specifier}";`),
        "lib/gain.ts": 'import type { Vec } from "rocketthink/sdk"; enum E { A = 3 } export const gain: number = E.A;',
        "lib/index.ts": 'export * from "./gain";',
        "lib/plain.js": 'import data from "../data.json" with { type: "json" }; export const gain = data.gain;',
        "data.json": '{ "gain": 3, /* tuned */ }',
        "unused.ts": "not code (",
      };
      expect(fly(files)).toMatchObject({ said: ["3"], faults: [] });
    },
  );

  test.each([
    ['import { a } from "./Util"; a;', { line: 1, message: expect.stringContaining('Did you mean "util"?') }],
    ['\nimport { b } from "./util"; b;', { line: 2, message: expect.stringContaining("export 'b'") }],
    [
      'import { clamp } from "rocketthink"; clamp;',
      { message: expect.stringContaining('Did you mean "rocketthink/sdk"?') },
    ],
    ['import "./broken";', { file: "test/broken.ts", line: 3, message: expect.stringContaining("SyntaxError") }],
    ["\nnamespace N { export const x = 1; }", { line: 2, message: expect.stringContaining("namespace") }],
    ["await new Promise(() => {});", { message: expect.stringContaining("never settles") }],
  ])("%j is a load fault", (top, fault) => {
    expect(
      fly({ "main.ts": guidance("", top), "util.ts": "export const a = 1;", "broken.ts": "\n\nlet a: = 1;" }).faults,
    ).toMatchObject([fault]);
  });
});

describe("files as editors save them", () => {
  const windows = `${MOD}\n`.replaceAll("\n", "\r\n");
  test.each([
    ["a BOM and CRLF", Buffer.from(`\uFEFF${windows}`)],
    ["UTF-16", Buffer.from(`\uFEFF${windows}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${windows}`, "utf16le").swap16()],
    ["Windows-1252", Buffer.from(windows, "latin1")],
  ])("%s", (_, bytes) => {
    const reports = reportsIn(
      tempFolder({ "mon mód/mod.json": Buffer.from('\uFEFF{ "api": 1 }', "utf16le"), "mon mód/main.ts": bytes }),
    );
    expect(reports["mon mód"]).toMatchObject({ faults: [], params: { é: { help: "naïve" } } });
  });

  test("junk files and other files are not mods", () => {
    const litter = {
      ".#a.ts": "",
      "a.ts~": "",
      "#a.ts#": "",
      "a.ts___jb_tmp___": "",
      "types.d.ts": "",
      "tsconfig.json": "{}",
      "notes/todo.txt": "",
      "node_modules/x/main.js": "",
    };
    expect(Object.keys(reportsIn(tempFolder({ ...litter, "a.ts": MOD, "b.js": MOD })))).toEqual(["a", "b"]);
  });
});

describe("mod.json", () => {
  const withManifest = (text) => faultOf({ "m/mod.json": text, "m/main.ts": MOD });

  test("may have comments and trailing commas", () =>
    expect(withManifest('// mine\n{ "api": 1, /* x */ "name": "M", }')).toBeUndefined());

  test.each([
    ['{\n"name": "M",\n"aip": 1 }', 3, 'Did you mean "api"?'],
    ["{}", 1, '"api" is required.'],
    ['{ "api": 2 }', 1, "Upgrade Rocketthink"],
    ['{ "api": "one" }', 1, '"api" should be 1, not "one".'],
    ['{ "api": 1,\n"name": 5 }', 2, '"name" should be text'],
    ['{ "api": 1\n"name": "x" }', 2, "comma expected"],
    ['{ "api": 1,\n"api": 1 }', 2, "given twice"],
    ['{ "api": 1, "main": "mian.ts" }', null, 'Did you mean "main.ts"?'],
    ["", 1, "empty"],
    ["[".repeat(1e5), 1, "nested too deeply"],
  ])("mistake %#", (text, line, message) => {
    expect(withManifest(text)).toMatchObject({
      kind: "load",
      file: "m/mod.json",
      line,
      message: expect.stringContaining(message),
    });
  });
});

test.each([
  ["no mod.json", { "m/main.ts": MOD }, "has no mod.json"],
  ["two mods with one id", { "m.ts": MOD, "m.js": MOD }, "Both m.js and m.ts"],
  ["the reserved id", { "rocketthink.ts": MOD }, "reserved"],
  ["too much code", { "m.ts": MOD + " ".repeat(MAX_SOURCE_BYTES) }, "over the limit"],
  ["code too deep to parse", { "m.ts": `export default ${"[".repeat(1e5)}` }, "nested too deeply"],
])("%s is a load fault", (_, files, message) => expect(faultOf(files).message).toContain(message));

test.skipIf(process.platform === "win32")(
  "files linked from outside a mod's folder are not read, though the folder itself may be a link",
  () => {
    const outside = tempFolder({
      "secret.ts": "export const a = 1; // s3cret",
      "dir/secret.ts": "s3cret",
      "real/mod.json": { api: 1 },
      "real/own.ts": MOD,
    });
    const folder = tempFolder({ "m/mod.json": { api: 1 }, "m/main.ts": guidance("", 'import "./secret";') });
    symlinkSync(join(outside, "secret.ts"), join(folder, "m/secret.ts"));
    symlinkSync(join(outside, "dir"), join(folder, "m/dir"));
    symlinkSync(join(outside, "secret.ts"), join(folder, "lone.ts"));
    symlinkSync(join(outside, "real"), join(folder, "linked"));
    symlinkSync("own.ts", join(outside, "real/main.ts"));
    expect(JSON.stringify([...listMods(folder).values()].map((listing) => readMod(listing)))).not.toContain("s3cret");
    expect(Object.entries(reportsIn(folder)).map(([id, { status }]) => `${id} ${status}`)).toEqual([
      "linked running",
      "lone failed",
      "m failed",
    ]);
  },
);
