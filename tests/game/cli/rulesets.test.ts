import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { looksShipped, SHIPPED_IDS } from "../../../game/store/shipped.ts";
import { cli, startCli, startServer } from "../../support/cli.ts";
import { guidance, shipped } from "../../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../../support/folders.ts";

const probe = guidance("launch({ rocket }) { if (rocket.limits.lag) throw new Error('It lags'); }");
const folder = () =>
  tempFolder({
    "mods/probe/mod.json": { api: 1 },
    "mods/probe/main.ts": probe,
    "mods/probe/scenarios/hard.json": { format: 1, extends: "snapshot", ruleset: "advanced", trials: 1 },
  });
const HARD = "mods/probe/scenarios/hard.json";

test.concurrent.for([
  [["run", "snapshot", "--mod", "probe"], 0, "advanced"],
  [["run", HARD, "--mod", "probe"], 1, "classic"],
  [["compare", "probe", "--scenario", "snapshot", "--trials", "1"], 0, "Advanced"],
  [["test"], 1, "classic"],
  [["check"], 0, "advanced"],
])(
  "%s exits with %i, and otherwise under --ruleset %s",
  { tags: "long" },
  async ([args, status, ruleset], { expect }) => {
    const home = folder();
    const results = [await cli(home, ...args), await cli(home, ...args, "--ruleset", ruleset)];
    expect(results.map((result) => result.status)).toEqual([status, 1 - status]);
  },
);

test("test flies many seeds under noise, and a mod's scenario is named as the game names it", {
  tags: "long",
}, async () => {
  const players = [
    { name: "a", position: [0, 0] },
    { name: "b", position: [900, 0] },
  ];
  const still = { format: 1, ruleset: "advanced", duration: 2, players, shots: [{ by: "a" }] };
  const home = tempFolder({
    "mods/m/mod.json": { api: 1 },
    "mods/m/main.ts": guidance(""),
    "mods/m/scenarios/still.json": still,
  });
  expect((await cli(home, "test")).stdout).toContain("20 of 20 hit");
  expect((await cli(home, "run", "m/still")).stdout).toMatch(/ 3 +m +hit/);
  expect((await cli(home, "run", "cluster/gunner")).stdout).toContain("cluster, fragment 5 of 5");
});

test.concurrent.for([["play"], ["host"], ["check"], ["run", "crossing"], ["compare", "lead"], ["test", "--watch"]])(
  "%s refuses a misspelt ruleset",
  { tags: "long" },
  async (args, { expect }) => {
    const { status, stderr } = await cli(tempFolder(), ...args, "--ruleset", "advance");
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining('--ruleset cannot be "advance". Did you mean "advanced"?'),
    ]);
  },
);

test("check warns of each number that the rules clamp, for the defaults and the presets", async () => {
  const greedy = guidance(`params: { fuse: { default: 0 } }, presets: { wide: { fuse: 500 } },
    airframe: ({ fuse }) => ({ speed: 9000, lifetime: Infinity, salvo: 8, fuse })`);
  const { status, stdout } = await cli(tempFolder({ "mods/greedy.ts": greedy }), "check");
  expect([
    status,
    stdout
      .trim()
      .split("\n")
      .map((line) => line.replace(/.*warning: /, "")),
  ]).toEqual([
    0,
    [
      "airframe.speed is 9000, and the rules make it 1500.",
      "airframe.lifetime is Infinity, and the rules make it 15.",
      "With the preset wide, airframe.fuse is 500, and the rules make it 120.",
      "greedy: ok, 3 warnings",
    ],
  ]);
});

test("the page's list of shipped mods is that of the mods folder", () => {
  const told = Object.values(shipped).filter(({ source, manifest }) => looksShipped(source.id, manifest.name));
  expect(told.map(({ source }) => source.id).sort()).toEqual(SHIPPED_IDS.toSorted());
  expect([Object.keys(shipped).length, looksShipped("mine", "mine")]).toEqual([SHIPPED_IDS.length, false]);
});

test("in a checkout, a lone mine.ts replaces the shipped mine beside it", { tags: "long" }, async () => {
  const home = tempFolder();
  for (const name of ["dist", "mods", "package.json"]) cpSync(join(ROOT, name), join(home, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(home, "node_modules"), "junction");
  writeFiles(home, { "mods/mine.ts": probe });
  const bin = join(home, "dist/node/cli.js");
  const list = startCli(home, ["list", "--json"], bin);
  await list.exited;
  expect(JSON.parse(list.stdout).mods.find(({ id }) => id === "mine")).toMatchObject({ origin: "local", status: "ok" });
  const server = await startServer(home, ["--port", "0"], bin);
  onTestFinished(() => server.stop());
  writeFiles(home, { "mods/mine.ts": "export default {" });
  await server.waitFor(/mine\.ts:1/);
  expect(readFileSync(join(home, "mods/mine/main.ts"), "utf8")).toContain("onWall");
});
