import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { cli, startCli } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../../support/folders.ts";

const HOSTILE = '=1+1,"<script>&';
const straight = (more) => ({
  format: 1,
  duration: 1,
  players: [
    { name: "me", position: [0, 0] },
    { name: HOSTILE, position: [400, 0] },
  ],
  shots: [{ by: "me" }],
  ...more,
});

describe.concurrent("the lab's commands", () => {
  test("compare gives the same figures for any number of workers, with presets and sweeps", { tags: "long" }, async ({
    expect,
  }) => {
    const args = [
      "compare",
      "quake3",
      "ut2004:as-described",
      "--sweep",
      "blend=0:0.2:2",
      "--scenario",
      "head-on",
      "--scenario",
      "duel",
      "--trials",
      "25",
      "--json",
    ];
    const [one, three] = [
      await cli(tempFolder(), ...args, "--workers", "1"),
      await cli(tempFolder(), ...args, "--workers", "3"),
    ];
    expect([one.status, three.stdout]).toEqual([0, one.stdout]);
    const { results } = JSON.parse(one.stdout);
    expect(results.map(({ label }) => label)).toEqual(["quake3 blend=0", "quake3 blend=0.2", "ut2004:as-described"]);
    expect(results[1].scenarios[0]).toMatchObject({
      name: "head-on",
      shots: 25,
      hitRate: 1,
      interval: [expect.closeTo(0.867, 3), 1],
      missDistance: 0,
    });
    expect(results[0].scenarios[0].hitRate).toBeLessThan(0.5);
  });

  test("names stay text in the CSV, the SVG and the report, which needs no other file", { tags: "long" }, async ({
    expect,
  }) => {
    const mod = guidance(
      `airframe: { lifetime: 0.5 }, presets: { ${JSON.stringify(HOSTILE)}: {} }, think({ draw, rocket }) { draw.plot(${JSON.stringify(HOSTILE)}, rocket.age); }, thinkEvery: 0.02`,
    );
    const folder = tempFolder({ "mods/=cmd.ts": mod, "s.json": straight({ description: HOSTILE }) });
    await cli(folder, "run", "s.json", "--mod", "=cmd", "--csv", "a.csv", "--svg", "a.svg");
    await cli(folder, "compare", `=cmd:${HOSTILE}`, "--scenario", "s.json", "--trials", "1", "--html", "a.html");
    const [csv, svg, html] = ["a.csv", "a.svg", "a.html"].map((file) => readFileSync(join(folder, file), "utf8"));
    expect(csv.split("\n").slice(0, 4)).toEqual([
      'rocket,mod,t,x,y,vx,vy,accel,"plot:=1+1,""<script>&"',
      "1,'=cmd,0,0,0,900,0,0,0",
      "1,'=cmd,0.01,9,0,900,0,0,",
      "1,'=cmd,0.02,18,0,900,0,0,0.02",
    ]);
    for (const markup of [svg, html])
      expect([markup.includes("<script"), markup.includes("&#60;script&#62;&#38;"), /href=|src=/.test(markup)]).toEqual(
        [false, true, false],
      );
    expect(html).toMatch(/Hit envelope of =cmd.*crispEdges/s);
  });

  test.skipIf(process.platform === "win32")(
    "compare shows progress, and stops cleanly on Ctrl-C",
    async ({ expect }) => {
      const folder = tempFolder();
      const running = startCli(folder, [
        "compare",
        "quake3",
        "--trials",
        "20000",
        "--workers",
        "1",
        "--html",
        "a.html",
      ]);
      await running.waitFor(/Flying \[/, "stderr");
      running.child.kill("SIGINT");
      expect([await running.exited, running.stdout, existsSync(join(folder, "a.html"))]).toEqual([130, "", false]);
      expect(running.stderr.replace(/Flying.*\n/g, "")).toBe("Stopped. Nothing was written.\n");
    },
  );

  test("compare reports a faulty mod, and refuses bad arguments before it starts", { tags: "long" }, async ({
    expect,
  }) => {
    const folder = tempFolder({
      "mods/bad.ts": guidance("tick() { missing; }"),
      "fixed.json": straight({ shots: [{ by: "me", mod: "quake3" }] }),
    });
    expect(await cli(folder, "compare", "bad", "--trials", "1")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("bad.ts:2: exception fault"),
    });
    for (const args of [
      ["quake3:nope"],
      ["quake3", "--sweep", "blend=0:9:3"],
      ["quake3", "--sweep", "blend=0.1,0.2", "--param", "blend=0.3"],
      ["quake3", "--scenario", "fixed.json"],
      ["quake3", "--html", "no/such/a.html"],
    ]) {
      expect((await cli(folder, "compare", ...args)).status).toBe(2);
    }
  });

  test("the shipped mods pass their own scenarios", { tags: "long" }, async ({ expect }) => {
    const { status, stdout } = await cli(tempFolder(), "test");
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^(pass {2}.*\n){26}\n26 passed, 0 failed/)]);
  });

  test("test exits 1 on a failure and 2 on a bad file, finds a map of format 1, and --watch runs again on a save", {
    tags: "long",
  }, async ({ expect, onTestFinished }) => {
    const map = readFileSync(join(ROOT, "tests/samples/map-1.json"));
    const scenario = (end) => ({ "mods/m/scenarios/a.json": straight({ map: "../maps/m.json", expect: { end } }) });
    const folder = tempFolder({
      "mods/m/mod.json": { api: 1 },
      "mods/m/main.ts": guidance(""),
      "mods/m/maps/m.json": map,
      ...scenario("hit"),
    });
    expect(await cli(folder, "test")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('With seed 1 it is "wall"'),
    });

    const watching = startCli(folder, ["test", "--watch"]);
    onTestFinished(() => watching.stop());
    await watching.waitFor(/Watching/);
    writeFiles(folder, scenario("wall"));
    await watching.waitFor(/pass {2}m\/a/);
    writeFiles(folder, { "mods/m/maps/m.json": String(map).replace("walls", "wals") });
    expect(await cli(folder, "test")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/m\.json:2: "wals" is not a known field/),
    });
  });

  test("run saves a replay that verifies", async ({ expect }) => {
    const folder = tempFolder({ "junk.replay": "junk" });
    const { hash } = JSON.parse(
      (await cli(folder, "run", "duel", "--seed", "5", "--replay", "a.replay", "--json")).stdout,
    );
    expect(await cli(folder, "replay", "a.replay", "--verify")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(hash),
    });
    expect(await cli(folder, "replay", "junk.replay", "--verify")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("junk.replay"),
    });
  });
});
