import { expect, test } from "vitest";
import { linkAll } from "../../../runtime/loader/link.ts";
import { fly, guidance, modOf } from "../../support/fly.ts";

const mod = (main, dependencies = {}, version = "1.0.0") => ({
  "mod.json": JSON.stringify({ api: 1, version, dependencies }, null, 1),
  "main.ts": main,
});

function flyLinked(sources, ids = ["app"]) {
  const mods = linkAll(new Map(Object.entries(sources).map(([id, files]) => [id, modOf(files, id)])));
  return fly("", { shots: ids.map((id) => ({ by: "shooter", mod: id })) }, Object.fromEntries(mods));
}

const user = guidance("launch() { console.log(next()); }", 'import { next } from "lib";');

test("each importer gets its own copy of a library, and of the libraries that it needs in turn", () => {
  const lib = mod('import { step } from "base"; let count = 0; export const next = () => (count += step);', {
    base: "*",
  });
  const sources = {
    app: mod(user, { lib: "^1.0.0" }),
    other: mod(user, { lib: "1.x" }),
    lib,
    base: "export const step = 2;",
  };
  expect(flyLinked(sources, ["app", "app", "other"])).toMatchObject({ faults: [], said: ["2", "4", "2"] });
});

test("a library runs on its importer's budget, and a fault in it names its file", () => {
  const { faults } = flyLinked({
    app: mod(user, { lib: "*" }),
    lib: mod("export function next() {\n  for (;;) Math.sin(1);\n}"),
  });
  expect(faults).toMatchObject([{ mod: "app", kind: "budget", file: "lib/main.ts", line: 2 }]);
});

test.each([
  ["missing", { lib: "^1.0.0" }, {}, "app needs lib ^1.0.0, which is not installed as a mod."],
  [
    "mismatched",
    { lib: "^2.0.0" },
    { lib: mod("export {}", {}, "1.4.0") },
    "app needs lib ^2.0.0, but lib is version 1.4.0.",
  ],
  [
    "circular",
    { lib: "*" },
    { lib: mod("export {}", { app: "*" }) },
    "lib needs app *, which makes a circle: app → lib → app.",
  ],
  ["nonsensical", { lib: "latest" }, {}, "which is not a version range"],
  [
    "broken",
    { lib: "*" },
    { lib: { "mod.json": "{}" } },
    'app needs lib *, which does not load: lib/mod.json:1: "api" is required.',
  ],
  ["undeclared", {}, { lib: mod("export const next = 1;") }, 'Cannot import "lib"'],
  [
    "only a library's",
    { mid: "*" },
    { mid: mod("export {}", { lib: "*" }), lib: mod("export const next = 1;") },
    'Cannot import "lib"',
  ],
])("a dependency that is %s is a load fault", (_, dependencies, others, message) => {
  expect(flyLinked({ app: mod(user, dependencies), ...others }).faults).toMatchObject([
    { kind: "load", line: expect.any(Number), message: expect.stringContaining(message) },
  ]);
});

test("a library cannot reach into its importer's files, and cannot be fired", () => {
  expect(
    flyLinked({ app: mod(user, { lib: "*" }), lib: mod('export * from "../app/main.ts";') }).faults[0].message,
  ).toContain("outside the mod's folder");
  expect(() => flyLinked({ app: mod("export const a = 1;") })).toThrow("app is a library");
});
