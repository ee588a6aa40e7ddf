import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openLab } from "../../../game/scripting/lab.ts";
import { cli, startCli } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

/** A rocket that strays at random. Which of the random numbers make it stray has no bearing on its strength. */
const strayer = (when) =>
  guidance(`thinkEvery: 0.1, think({ rocket }) {
    const target = rocket.nearest()?.position ?? rocket.aim;
    rocket.steerTo(Math.random() ${when} ? vec(target.x, target.y - 300) : target);
  }`);

const home = tempFolder({
  "mods/low.ts": strayer("< 0.3"),
  "mods/high.ts": strayer(">= 0.7"),
  "mods/broken.ts": "export default {{",
  "mods/thrower.ts": guidance(`tick() { throw new Error("oops"); }`),
  "ring.json": {
    format: 1,
    bounds: { x: 0, y: 0, width: 700, height: 500 },
    spawns: [
      [100, 250],
      [600, 200],
    ],
  },
});
const run = (...args) => cli(home, "fight", "--decide", "--map", "ring.json", ...args);
const decide = async (...args) => {
  const { status, stdout, stderr } = await run("--json", ...args);
  return { status, stderr, ...JSON.parse(stdout) };
};
const lab = openLab({ mods: join(home, "mods") });

describe("fight --decide", { tags: "long" }, () => {
  test("mods of equal strength are the same, whatever the workers, the order or the caller", async () => {
    const flags = ["--seed", "1", "--margin", "150"];
    const { status, stderr, ...one } = await decide("low", "high", ...flags, "--workers", "1");
    const { decision, rounds, standings } = one;
    expect([status, decision.verdict, decision.duels]).toEqual([0, "same", 2 * rounds]);
    // Copies would have scored exactly a half.
    expect(decision.difference).not.toBe(0);
    expect(standings[0].wins + standings[0].draws + standings[0].losses).toBe(decision.duels);
    expect(await decide("low", "high", ...flags, "--workers", "3")).toMatchObject(one);
    const options = { decide: true, seed: 1, margin: 150, maps: [join(home, "ring.json")] };
    expect((await lab.fight(["high", "low"], options)).decision).toMatchObject({
      verdict: "same",
      duels: decision.duels,
      difference: expect.closeTo(-decision.difference),
      interval: decision.interval.toReversed().map((end) => expect.closeTo(-end)),
    });
  });

  test("a mod is soon the same as its copy, on fresh seeds", async () => {
    const [first, second] = [await decide("low", "low"), await decide("low", "low", "--rounds", "1")];
    expect(first.decision).toMatchObject({ verdict: "same", difference: 0, margin: 30, labels: ["low", "low #2"] });
    expect(first.decision.duels).toBeLessThan(96);
    expect(second.decision).toMatchObject({ verdict: "undecided", duels: 2, interval: [-1200, 1200] });
    expect([Number.isSafeInteger(first.seed + 10_000), first.seed === second.seed]).toEqual([true, false]);
  });

  test.each(["broken", "thrower"])("%s is worse, and its fault is named", async (bad) => {
    const { status, stderr, decision, standings, pairs } = await decide(bad, "low", "--seed", "1");
    expect([status, decision.verdict, decision.interval[0], pairs[0].isDecided]).toEqual([1, "worse", -1200, true]);
    expect([decision.duels <= 30, decision.difference < decision.interval[1]]).toEqual([true, true]);
    expect(standings.map(({ label, places }) => [label, ...places])).toEqual([
      ["low", 1, 1],
      [bad, 2, 2],
    ]);
    expect(stderr).toContain(`${bad}.ts:`);
  });

  test("the terminal and the report give the verdict and the seed, and only counted duels are kept", async () => {
    const { stdout, stderr } = await run("low", "thrower", "--seed", "5", "--html", "fight.html", "--replays", "kept");
    const [verdict, duels] = /low is better than thrower\. Rating \+\d+ after (\d+) matches .*or more\)\./.exec(stdout);
    expect(stdout).toContain("--seed 5 plays the same matches again");
    expect(readFileSync(join(home, "fight.html"), "utf8")).toContain(verdict);
    expect(readdirSync(join(home, "kept"))).toHaveLength(Number(duels));
    expect(stderr).toContain(`Wrote ${duels} replays`);
  });

  // Windows cannot send a process a signal that it can catch.
  test.skipIf(process.platform === "win32")("it shows the score so far, and Ctrl-C stops it", async () => {
    const running = startCli(home, ["fight", "low", "high", "--decide", "--margin", "1", "--seed", "7"]);
    await running.waitFor(/Deciding from seed 7: \d+% after \d+ matches/, "stderr");
    running.child.kill("SIGINT");
    expect([await running.exited, running.stdout]).toEqual([130, ""]);
    expect(running.stderr).toMatch(/low had \d+% after \d+ matches from seed 7, undecided/);
  });

  test("refuses flags that do not fit, and a pack of several mods", async () => {
    await cli(home, "pack", "low", "high", "-o", "both.zip");
    for (const [line, message] of [
      ["low high --margin 20", "needs --decide"],
      ["low high --decide --margin 0", "from 1 to 1000"],
      ["low high --decide --watch", "cannot go with --decide"],
      ["both.zip low --decide", "both.zip/MOD"],
    ]) {
      const { status, stderr } = await cli(home, "fight", ...line.split(" "));
      expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    }
  });
});

test.each([
  [["low"], { decide: true }, /name two mods.*That is 1/],
  [["low", "high", "low"], { decide: true }, /name two mods.*That is 3/],
  [["low", "high"], { margin: 20 }, /needs "decide: true"/],
  [["low", "high"], { decide: "yes" }, /"options.decide" should be true or false/],
  [["low", "high"], { decide: true, margin: 1001 }, /"options.margin"/],
  [["low", "high"], { decide: true, seed: Number.MAX_SAFE_INTEGER }, /the first may be at most/],
])("a script's fight of %j with %j is refused", async (entrants, options, message) => {
  await expect(lab.fight(entrants, options)).rejects.toThrow(message);
});
