import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, startCli } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

const CHASE = "const [target] = rocket.scan({ limit: 1 }); if (target) rocket.steerTo(target.position);";
const CHASER = guidance(`tick({ rocket }) { ${CHASE} }`);

const fight = async (folder, ...args) => {
  const { status, stdout, stderr } = await cli(folder, "fight", "--json", "--rounds", "2", ...args);
  return { status, stderr, ...JSON.parse(stdout) };
};

describe("fight", { tags: "long" }, () => {
  test.each(["classic", "advanced"])("a mod scores 50%% against its own copy under %s", async (ruleset) => {
    const wanderer = guidance(
      `tick({ rocket }) { ${CHASE} if (Math.random() < 0.3) rocket.steerTo(vec(Math.random() * 900, 0)); }`,
    );
    const folder = tempFolder({ "mods/one.ts": wanderer, "mods/two.ts": wanderer });
    const { standings, pairs } = await fight(folder, "one", "two", "--ruleset", ruleset, "--rounds", "8");
    expect(standings.map(({ winRate, rating }) => [winRate, rating])).toEqual([
      [0.5, 1500],
      [0.5, 1500],
    ]);
    expect(standings[0].wins).toBeGreaterThan(0);
    expect(pairs[0].isDecided).toBe(false);
  });

  test("neither the order of the arguments nor the number of workers changes a figure", async () => {
    const folder = tempFolder();
    const first = await fight(folder, "lead", "dumbfire", "quake3", "--workers", "1");
    const second = await fight(folder, "quake3", "lead", "dumbfire", "--workers", "3");
    expect([second.standings, second.pairs]).toEqual([first.standings, first.pairs]);
    expect(first.standings[0].rating).toBeGreaterThan(first.standings[2].rating);
  });

  test("two packs whose mods have one id meet, and nothing is installed", async () => {
    const folder = tempFolder();
    for (const [name, source] of Object.entries({ good: CHASER, straight: guidance("tick() {}") }))
      await cli(tempFolder({ "mods/same.ts": source }), "pack", "same", "-o", join(folder, `${name}.zip`));
    const { status, standings } = await fight(folder, "straight.zip", "good.zip", "--rounds", "12");
    expect([status, ...standings.map(({ label }) => label)]).toEqual([0, "same (good.zip)", "same (straight.zip)"]);
    expect(standings[0].winRate).toBeGreaterThan(0.5);
    expect(readdirSync(folder).sort()).toEqual(["good.zip", "straight.zip"]);
  });

  test.each([
    ["throws", guidance(`tick() { throw new Error("oops"); }`), /bad\.ts:2.*oops/],
    ["never returns", guidance("tick() { for (;;); }"), /bad\.ts:2/],
    ["does not load", "export default {{", /bad\.ts:1/],
  ])("a mod that %s loses its own matches, and the others play theirs", async (_, source, fault) => {
    const { status, stderr, standings } = await fight(tempFolder({ "mods/bad.ts": source }), "bad", "lead", "quake3");
    expect(status).toBe(1);
    expect(standings[2]).toMatchObject({ label: "bad", losses: 8, faults: 8 });
    expect(standings.slice(0, 2).map(({ faults, wins, draws, losses }) => [faults, wins + draws + losses])).toEqual([
      [0, 8],
      [0, 8],
    ]);
    expect(stderr).toMatch(fault);
  });

  test("the report shows a mod's text as text, and a kept replay verifies", async () => {
    const folder = tempFolder({ "mods/bad.ts": guidance(`tick() { throw new Error("<img src=x>"); }`) });
    await fight(folder, "bad", "lead", "lead", "--rounds", "1", "--html", "league.html", "--replays", "kept");
    const html = readFileSync(join(folder, "league.html"), "utf8");
    expect(html).toContain("img src=x");
    expect(html).not.toContain("<img");
    const replays = readdirSync(join(folder, "kept")).sort();
    expect(replays).toHaveLength(6);
    for (const name of [replays[0], replays[5]])
      expect(await cli(folder, "replay", join("kept", name), "--verify")).toMatchObject({ status: 0 });
  });

  // Windows cannot send a process a signal that it can catch.
  test.skipIf(process.platform === "win32")("Ctrl-C stops it, and writes no report", async () => {
    const folder = tempFolder();
    const running = startCli(folder, ["fight", "lead", "quake3", "--rounds", "5000", "--html", "league.html"]);
    await running.waitFor(/Fighting \[/, "stderr");
    running.child.kill("SIGINT");
    expect([await running.exited, running.stdout, readdirSync(folder)]).toEqual([130, "", []]);
  });

  test.each([
    [["lead"], "at least two mods"],
    [["lead", "leed"], "leed"],
    [["lead", "lead:nope"], "nope"],
    [["lead", "absent.zip"], "absent.zip"],
    [["lead", "quake3", "--rounds", "0"], "--rounds"],
    [["lead", "quake3", "--map", "moon"], "moon"],
    [Array(33).fill("lead"), "limit for a fight is 32"],
    [[...Array(6).fill("lead"), "--rounds", "10000"], "limit is 200000"],
    [["lead", "quake3", "--rounds", "3000"], "limit is 5000"],
  ])("refuses %j before it writes anything", async (args, message) => {
    const folder = tempFolder();
    const { status, stderr } = await cli(folder, "fight", ...args, "--replays", "kept");
    expect([status, existsSync(join(folder, "kept"))]).toEqual([2, false]);
    expect(stderr).toContain(message);
  });
});
