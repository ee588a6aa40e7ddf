import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openLab } from "../../../game/scripting/lab.ts";
import { mapNamesFor } from "../../../game/sim/map.ts";
import { cli } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

const CHASE = "tick({ rocket }) { rocket.steerTo(rocket.nearest()?.position ?? rocket.aim); }";
const SHOOT = "const enemy = player.nearest(); if (enemy) { player.aim(enemy.position); player.fire(); }";
const piloted = (body, more = "", top = "") =>
  guidance(`${CHASE}, ${more} pilot: { thinkEvery: 0.2, think({ player, params }) { ${body} } }`, top);

const home = tempFolder({
  "mods/chaser.ts": guidance(CHASE),
  "mods/idle.ts": piloted(""),
  "mods/shooter.ts": piloted(
    `if (params.isArmed) { ${SHOOT} }`,
    "params: { isArmed: { default: true } }, presets: { unarmed: { isArmed: false } },",
  ),
  "mods/wanderer.ts": piloted(`player.move(vec(Math.random() - 0.5, Math.random() - 0.5).scale(9)); ${SHOOT}`),
  "mods/jealous.ts": piloted(
    `team ??= player.team; if (team !== player.team) throw new Error("Shared"); ${SHOOT}`,
    "",
    "let team;",
  ),
  "mods/thrower.ts": piloted(`throw new Error("oops");`),
  "mods/broken.ts": "export default {{",
  "ring.json": {
    format: 1,
    bounds: { x: 0, y: 0, width: 700, height: 500 },
    spawns: [
      [100, 250],
      [600, 200],
    ],
  },
});
const lab = openLab({ mods: join(home, "mods") });
const fight = (entrants, options) => lab.fight(entrants, { maps: [join(home, "ring.json")], rounds: 1, ...options });
const records = ({ standings }) => standings.map(({ label, driver, winRate }) => [label, driver, winRate]);

test("a fighter is driven by its own pilot, and one without by a bot", async () => {
  expect(records(await fight(["idle", "shooter"]))).toEqual([
    ["shooter", "own", 1],
    ["idle", "own", 0],
  ]);
  expect(records(await fight(["shooter:unarmed", "chaser"]))).toEqual([
    ["chaser", "bot", 1],
    ["shooter:unarmed", "own", 0],
  ]);
});

test("a borrowed pilot replaces a fighter's own, and each side has a copy", async () => {
  const result = await fight(["idle", "shooter"], { pilot: "jealous" });
  expect(records(result).map(([, ...rest]) => rest)).toEqual(Array(2).fill(["borrowed", 0.5]));
  expect(result.pilot).toEqual({ label: "jealous", throttleRate: 0, faults: 0, fault: null });
});

test("a fighter loses by its own pilot's fault, and not by a borrowed pilot's", async () => {
  const fault = expect.stringMatching(/^thrower\.ts:2: .*oops/);
  expect((await fight(["thrower", "idle"])).standings[1]).toMatchObject({ label: "thrower", losses: 2, fault });
  const { standings, pilot } = await fight(["chaser", "idle"], { pilot: "thrower" });
  expect(standings).toMatchObject(Array(2).fill({ draws: 2, faults: 0 }));
  expect(pilot).toMatchObject({ label: "thrower", faults: 4, fault });
});

test("under standoff the shipped sparring drives a fighter with no pilot, on divided maps only", async () => {
  const mods = tempFolder({ "sparring.ts": piloted(`throw new Error("oops");`), "idle.ts": piloted("") });
  const result = await openLab({ mods }).fight(["idle", "lead"], { ruleset: "standoff", rounds: 1 });
  expect(result).toMatchObject({ maps: [mapNamesFor("standoff")[0]], pilot: { label: "sparring", faults: 0 } });
  expect(Object.fromEntries(records(result))).toEqual({ lead: "borrowed", idle: "own" });
  await expect(fight(["idle", "lead"], { ruleset: "standoff" })).rejects.toThrow(/pits divide, and on .*ring\.json/);
});

test.each([
  ["chaser", "chaser has no pilot"],
  ["broken", "The pilot broken does not load: broken.ts:1"],
  ["shooter:nope", "nope"],
  [7, "options.pilot"],
])("refuses %j as a pilot", (pilot, message) => expect(fight(["idle", "idle"], { pilot })).rejects.toThrow(message));

describe("the commands", { tags: "long" }, () => {
  const run = async (line) => {
    const { status, stdout, stderr } = await cli(home, ...line.split(" "), "--json");
    return { status, stderr, ...JSON.parse(stdout) };
  };

  test("a pilot that uses chance scores 50% against its copy, in any order and on any workers", async () => {
    const flags = "--map ring.json --rounds 3 --ruleset advanced";
    const { standings } = await run(`fight wanderer wanderer ${flags}`);
    expect([standings[0].winRate, standings[0].wins > 0]).toEqual([0.5, true]);
    const first = await run(`fight lead chaser --pilot wanderer ${flags} --workers 1`);
    const second = await run(`fight chaser lead --pilot wanderer ${flags} --workers 2`);
    expect([second.standings, second.pairs]).toEqual([first.standings, first.pairs]);
  });

  test("--param reaches the borrowed pilot, whose fault fails the command", async () => {
    const flags = "--map ring.json --rounds 1";
    const unarmed = await run(`fight lead chaser --pilot shooter --param isArmed=false ${flags}`);
    expect([unarmed.pilot.label, unarmed.standings[0].draws]).toEqual(["shooter isArmed=false", 2]);
    expect(await run(`fight lead chaser --pilot thrower ${flags}`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/The pilot thrower had faults.*thrower\.ts:2/),
    });
  });

  test("tune searches a pilot's params, and checks a borrowed pilot before it starts", async () => {
    const line = "tune shooter:unarmed --against idle --map ring.json --generations 1 --trials 1";
    expect(await run(line)).toMatchObject({ params: { isArmed: true }, after: { winRate: 1 } });
    expect((await cli(home, ...line.split(" "), "--pilot", "chaser")).stderr).toContain("chaser has no pilot");
  });
});
