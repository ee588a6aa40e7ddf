import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as limits from "../runtime/common/limits.ts";
import { cli } from "./support/cli.ts";
import { enemy, fly } from "./support/fly.ts";
import { ROOT, tempFolder } from "./support/folders.ts";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");

const MODS = PAGES.flatMap((page) =>
  [...read(page).matchAll(/```ts\n(.*?)```/gs)].flatMap(([, code], index) =>
    /^export default defineGuidance/m.test(code) ? { id: `${page.replace(/\W/g, "-")}-${index}`, code } : [],
  ),
);

test("every mod that the docs show passes check", async () => {
  expect(MODS.length).toBeGreaterThanOrEqual(6);
  const { stdout } = await cli(
    tempFolder(Object.fromEntries(MODS.map(({ id, code }) => [`mods/${id}.ts`, code]))),
    "check",
  );
  expect(stdout.trim().split("\n").sort()).toEqual(MODS.map(({ id }) => `${id}: ok`).sort());
});

test.each(MODS.filter(({ code }) => code.includes("scan(")))("$id hits a crossing target", ({ code }) => {
  expect(fly(code, { duration: 4, others: [enemy("t", 800, -100, { velocity: [0, 160] })] }).rocket.victim).toBe("t");
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
});

test.each(PAGES)("the links in %s name real headings", (page) => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)/g)].filter(
    ([, target, anchor]) => !anchorsOf(read(target ? join(dirname(page), target) : page)).includes(anchor),
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each([
  ["From an overrun to a trap", limits.TRAP_MARGIN_OPS],
  ["Loading", limits.LOAD_OPS],
  ["Carrying state over a reload", limits.MIGRATION_OPS],
  ["Credit for garbage collection", limits.OVERHEAD_CREDIT_OPS],
  ["Memory", limits.MOD_MEMORY_BYTES / limits.MIB],
  ["Stack", limits.STACK_BYTES / 1024],
  ["Log lines", limits.LOG_BURST_LINES],
  ["Drawing", limits.DRAW_POINTS_PER_CALL],
])("the sandbox's page has the real limit for: %s", (name, value) => {
  expect(read("docs/sandbox.md")).toContain(`| ${name} | ${value.toLocaleString("en")} `);
});

test("the tutorial's chaser orbits a goal inside its turning circle, until the trigger runs it out", () => {
  const { code } = MODS.find((mod) => mod.code.includes("isTooClose"));
  const flown = (shot) =>
    fly(code, {
      duration: 6,
      others: [enemy("t", 0, 150)],
      shots: [{ by: "shooter", aimAt: "t", headingDeg: -90, ...shot }],
    });
  expect([flown({}).rocket.victim, flown({ triggerAt: 3 }).rocket.victim]).toEqual([null, "t"]);
});
