import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, startCli } from "../../support/cli.ts";
import { tempFolder, writeFiles } from "../../support/folders.ts";
import { chaser, chasers, inEntries, leagueFolder, resultsIn, runLeague } from "../../support/league.ts";

const LONG = { tags: ["long"] };

function edit(folder, name, change) {
  const record = JSON.parse(resultsIn(folder)[name]);
  change(record);
  writeFiles(folder, { [`results/${name}`]: record });
}

test("only the missing pairs are played, and each pair has the figures that fight gives for its seed", async () => {
  const folder = leagueFolder({ "a/mod.json": { api: 1 }, "a/main.ts": chaser(500), "b.ts": chaser(700) });
  const first = await runLeague(folder);
  expect(first).toMatchObject({ status: 0, played: 2, missing: 0, refused: [], name: "Club" });
  const { seed } = JSON.parse(Object.values(resultsIn(folder))[0]);
  const args = ["entries/a", "entries/b.ts", "--map", "flats", "--rounds", "1", "--seed", `${seed}`, "--json"];
  const fight = JSON.parse((await cli(folder, "fight", ...args)).stdout);
  const figures = ({ standings, pairs: [{ sides, watch, ...pair }] }) => [
    standings.map(({ label, ...rest }) => rest),
    { ...pair, labels: undefined, command: watch?.command },
    sides.map(({ damage, ...rest }) => rest),
  ];
  expect(figures(first)).toEqual(figures(fight));

  // Neither a README nor the line endings of a checkout are part of an entry's code.
  writeFiles(folder, inEntries({ "a/README.md": "Hello", "b.ts": `\uFEFF${chaser(700).replaceAll("\n", "\r\n")}` }));
  expect(await runLeague(folder)).toMatchObject({ played: 0, standings: first.standings });
});

test(
  "an entry that is added to twenty plays its twenty pairs, and one that is changed only its own",
  LONG,
  async () => {
    const folder = leagueFolder(chasers(20));
    expect((await runLeague(folder)).played).toBe(2 * 190);
    const before = resultsIn(folder);
    expect(new Set(Object.values(before).map((text) => JSON.parse(text).seed)).size).toBe(190);
    const addedSince = (earlier) =>
      Object.entries(resultsIn(folder)).flatMap(([name, text]) => (name in earlier ? [] : [JSON.parse(text).entries]));

    writeFiles(folder, inEntries({ "ace.ts": chaser(900) }));
    expect((await runLeague(folder)).played).toBe(2 * 20);
    expect(addedSince(before).map(([first]) => first)).toEqual(Array(20).fill("ace"));

    const withAce = resultsIn(folder);
    writeFiles(folder, inEntries({ "m7.ts": chaser(123) }));
    expect(await runLeague(folder)).toMatchObject({ played: 2 * 20, pairs: { length: 210 } });
    expect(addedSince(withAce).filter((ids) => ids.includes("m7"))).toHaveLength(20);
    expect(resultsIn(folder)).toMatchObject(withAce);

    const beforeTypo = resultsIn(folder);
    writeFiles(folder, inEntries({ "m7.ts": "{{" }));
    await runLeague(folder, "--prune");
    expect(resultsIn(folder)).toEqual(beforeTypo);
    writeFiles(folder, inEntries({ "m7.ts": chaser(123) }));
    expect((await runLeague(folder, "--prune")).played).toBe(0);
    expect(Object.keys(resultsIn(folder))).toHaveLength(210);
    writeFiles(folder, { "league.json": { format: 1, ruleset: "advanced", rounds: 1, maps: ["flats"] } });
    expect((await runLeague(folder, "--check")).missing).toBe(210);
  },
);

test("four shards, each in a copy of its own, merge into a league that verifies", LONG, async () => {
  const folder = leagueFolder(chasers(5));
  const copies = [1, 2, 3, 4].map(() => leagueFolder(chasers(5)));
  const played = [];
  for (const [index, copy] of copies.entries())
    played.push((await runLeague(copy, "--shard", `${index + 1}/4`)).played);
  expect([Math.min(...played), played.reduce((a, b) => a + b)]).toEqual([4, 20]);
  for (const copy of copies) cpSync(join(copy, "results"), join(folder, "results"), { recursive: true });
  expect(await runLeague(folder, "--verify")).toMatchObject({ status: 0, missing: 0, verified: 20, differences: [] });
  expect(await runLeague(folder, "--verify", "--sample", "3")).toMatchObject({ status: 0, verified: 3 });
  expect((await runLeague(folder)).played).toBe(0);
});

test.each(["SIGKILL", "SIGINT"])("a run that gets %s keeps the pairs that it finished", LONG, async (signal) => {
  const folder = leagueFolder(chasers(9));
  const running = startCli(folder, ["league", "--workers", "1"]);
  await expect.poll(() => existsSync(join(folder, "results")) && Object.keys(resultsIn(folder)).length > 1).toBe(true);
  running.child.kill(signal);
  await running.exited;
  const kept = resultsIn(folder);
  const count = Object.keys(kept).length;
  expect(await runLeague(folder)).toMatchObject({ played: 2 * (36 - count), damaged: [], missing: 0 });
  expect(resultsIn(folder)).toMatchObject(kept);
});

test(
  "a damaged result is named and played again, a false one is named by --verify, and a newer one is kept",
  LONG,
  async () => {
    const folder = leagueFolder(chasers(4));
    await runLeague(folder);
    const texts = resultsIn(folder);
    const [cut, copied, short, scored, counted, resaved] = Object.keys(texts);
    writeFiles(folder, {
      [`results/${cut}`]: texts[cut].slice(0, 100),
      [`results/${copied}`]: texts[short],
      [`results/${resaved}`]: `\uFEFF${texts[resaved].replaceAll("\n", "\r\n")}`,
    });
    edit(folder, short, ({ sides }) => sides[1].hits.pop());
    const { played, damaged, stderr } = await runLeague(folder);
    expect([played, damaged.map(({ file }) => file).sort()]).toEqual([
      6,
      [cut, copied, short].map((name) => join("results", name)),
    ]);
    expect(stderr).toContain(`${cut} is damaged, so its pair is played again: It is not valid JSON.`);

    edit(folder, scored, ({ sides }) => sides[0].frags[1]++);
    edit(folder, counted, ({ sides }) => sides[1].shots[0]++);
    const { status, differences } = await runLeague(folder, "--verify", "--site", "site");
    expect([status, existsSync(join(folder, "site"))]).toEqual([1, false]);
    expect(differences).toMatchObject([
      {
        file: join("results", scored),
        duel: 2,
        reason: expect.stringMatching(/^The record says ".*", and playing it gives/),
      },
      { file: join("results", counted), duel: 1, reason: expect.stringMatching(/^The record has shots \d+ for m\d/) },
    ]);

    edit(folder, cut, (record) => Object.assign(record, { format: 2 }));
    expect(await cli(folder, "league")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Upgrade Rocketthink"),
    });
    expect(JSON.parse(resultsIn(folder)[cut]).format).toBe(2);
    rmSync(join(folder, "results"), { recursive: true });
    expect(await cli(folder, "league", "--verify")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("no result"),
    });
  },
);

test("--init starts a league that runs, and changes no file that is there", async () => {
  const home = tempFolder({ "club/README.md": "Mine", "club/entries/lead/mod.json": "{}" });
  const { status, stderr } = await cli(home, "league", "--init", "club", "--shipped");
  expect([status, readFileSync(join(home, "club/README.md"), "utf8")]).toEqual([0, "Mine"]);
  expect(stderr).toContain("README.md is there already");
  expect(readdirSync(join(home, "club/entries/lead"))).toEqual(["mod.json"]);
  const checked = await runLeague(home, "club", "--check");
  expect(checked).toMatchObject({
    status: 1,
    name: "club",
    ruleset: "standoff",
    played: 0,
    refused: [{ entry: "lead" }],
  });
  const others = readdirSync(join(home, "club/entries")).filter((id) => id !== "lead" && id !== ".gitkeep");
  expect(others).toEqual(expect.arrayContaining(["dumbfire", "evader", "veteran"]));
  expect(checked.standings.map(({ label }) => label).sort()).toEqual(others.sort());
  writeFileSync(join(home, "club/league.json"), "edited");
  expect((await cli(home, "league", "club", "--init")).status).toBe(2);
  expect(readFileSync(join(home, "club/league.json"), "utf8")).toBe("edited");
});

test.each([
  [{ round: 2 }, [], /league\.json:\d+: "round" is not a known field\. Did you mean "rounds"/],
  [{ rounds: 0 }, [], /"rounds" should be a whole number from 1 to 500/],
  [{ maps: ["flat"] }, [], /"maps\[0\]" is not a built-in map or a \.json file\. Did you mean "flats"/],
  [{ maps: ["maps/none.json"] }, [], /none\.json: There is no such file/],
  [{ ruleset: "standoff" }, [], /needs a map that pits divide/],
  [{}, ["--shard", "5/4"], /--shard takes K\/N/],
  [{}, ["--sample", "3"], /--sample needs --verify/],
  [{}, ["--site", "entries/www"], /cannot go in the league's entries/],
  [{}, ["--site", "."], /has other things in it/],
  [{}, ["nowhere"], /There is no nowhere.league\.json/],
])("%j with %j is refused before any duel", LONG, async (settings, args, message) => {
  const folder = leagueFolder(chasers(2), settings);
  expect(await cli(folder, "league", ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(existsSync(join(folder, "results"))).toBe(false);
});
