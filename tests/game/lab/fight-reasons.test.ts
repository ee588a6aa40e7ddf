import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EndTally } from "../../../game/lab/fights/rocket-ends.ts";
import { watchCommand } from "../../../game/lab/requests/watch-command.ts";
import { runScenario } from "../../../game/lab/trials/run.ts";
import { decodeReplay } from "../../../game/replay/format.ts";
import { openLab } from "../../../game/scripting/lab.ts";
import { REPLAY_ROUTE } from "../../../game/server/api.ts";
import { cli, startServer } from "../../support/cli.ts";
import { enemy, engine, guidance, modOf, scenarioOf } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

describe("how rockets ended", () => {
  /** One shot at a player who stands still, drops a flare and so can be told from it. */
  function endOf(members, target, shot = {}) {
    const scenario = scenarioOf({
      duration: 4,
      rules: { flareLifetime: 3, positionNoise: 0.001 },
      others: [enemy("target", 900, 0, target)],
      shots: [{ by: "shooter", aimAt: "target", ...shot }],
    });
    const mod = modOf(guidance(`airframe: { speed: 400, lifetime: 3.5 }, ${members}`));
    let tally;
    const watch = (match) => {
      tally = new EndTally(match);
      return () => tally.observe();
    };
    runScenario(engine, scenario, () => mod, { entrant: { mod }, watch });
    return Object.entries(tally.of(0)).flatMap(([end, count]) => Array(count).fill(end));
  }
  const FLARES = { countermeasures: { flare: 700 } };
  const SORT = "const [still, moving = still] = rocket.scan().sort((a, b) => a.velocity.length - b.velocity.length);";

  test("one that steers for a flare is decoyed, whatever it says with lock", () => {
    expect(
      endOf(`tick({ rocket }) { ${SORT} rocket.lock(still); if (moving) rocket.steerTo(moving.position); }`, FLARES),
    ).toEqual(["decoyed"]);
    expect(endOf(`tick({ rocket }) { ${SORT} rocket.lock(moving); }`, FLARES)).toEqual(["hit"]);
  });

  test("one that does not steer has only missed, even if it flies through a flare", () => {
    for (const headingDeg of [-10, -6, 6, 10]) expect(endOf("tick() {}", FLARES, { headingDeg })).toEqual(["missed"]);
  });

  test("one that the gun strikes is shot down", () => {
    expect(endOf("tick() {}", { countermeasures: { gun: true } })).toEqual(["shotDown"]);
  });
});

const piloted = (rocket, fire) =>
  guidance(
    `${rocket}, pilot: { thinkEvery: 0.2, think({ player }) { player.aim(player.nearest()?.position ?? vec(0, 0)); ${fire} } }`,
  );
const ring = (width) => ({
  format: 1,
  bounds: { x: 0, y: 0, width, height: 400 },
  spawns: [
    [100, 200],
    [width - 100, 200],
  ],
});
const home = tempFolder({
  "mods/shooter.ts": piloted(
    "params: { speed: { default: 900 } }, airframe: ({ speed }) => ({ speed, lifetime: 1 }), tick() {}",
    "player.fire();",
  ),
  "mods/idle.ts": piloted("tick() {}", ""),
  "mods/clumsy.ts": piloted("tick({ rocket }) { rocket.detonate(); }", "player.fire();"),
  "near.json": ring(700),
  "far.json": ring(3000),
});

test("a pair's figures say why it went as it did", async () => {
  const [near, far] = ["near.json", "far.json"].map((file) => join(home, file));
  const lab = openLab({ mods: join(home, "mods") });
  const [pair] = (await lab.fight(["idle", "shooter"], { maps: [far, near], rounds: 2 })).pairs;
  expect(pair).toMatchObject({
    labels: ["shooter", "idle"],
    drawRate: 0.5,
    medianSeconds: (60 + pair.watch.seconds) / 2,
    maps: [
      { name: far, draws: 2 },
      { name: near, wins: 2 },
    ],
    sides: [
      { hits: 12, damage: 750, selfKills: 0, rockets: { hit: 12, shotDown: 0, decoyed: 0 } },
      { shots: 0, hitRate: null, damage: 0 },
    ],
    watch: { loser: "idle", map: near, seed: 2 },
  });
  expect(pair.sides[0].shots).toBeGreaterThan(150);
  const { pairs } = await lab.fight(["clumsy", { mod: "idle", params: {} }], { maps: [near], rounds: 1 });
  expect(pairs[0].sides[1]).toMatchObject({ hits: 0, damage: 0, selfKills: -2 * Math.min(...pairs[0].watch.frags) });
});

test("a name in a command cannot run as code", () => {
  const seats = [{ name: "my pack.zip/a" }, { name: "b$(x)'y", preset: "c" }];
  expect(watchCommand({ ruleset: "classic", seed: 3 }, "flats", seats, {})).toBe(
    `rocketthink fight "my pack.zip/a" 'b$(x)'\\''y:c' --map flats --seed 3 --watch`,
  );
});

describe("the command", { tags: "long" }, () => {
  test("the duel that a league names is the one that its command opens", async ({ onTestFinished }) => {
    const line =
      "fight lead quake3 dumbfire pronav ut2004 --pilot sparring --param blend=0.4 --ruleset advanced --map near.json";
    const { stdout } = await cli(home, ...line.split(" "), "--rounds", "1", "--seed", "5", "--html", "league.html");
    expect(stdout).toMatch(/Self-kills.*By map: near\.json \d+%\. Draws.*--html have all 10 pairs/s);
    expect(stdout.match(/ against .*%\n/g)).toHaveLength(6);
    const html = readFileSync(join(home, "league.html"), "utf8");
    expect(html.match(/<details/g)).toHaveLength(10);

    const [, loser, own, other, seconds, command] =
      /Watch (\S+)[^<]* at (\S+) frags to (\S+) after (\d+) s:\s*<code>rocketthink ([^<]*--param[^<]*)/.exec(html);
    const server = await startServer(home, [...command.split(" "), "--port", "0"]);
    onTestFinished(() => server.stop());
    const bytes = await (await fetch(new URL(REPLAY_ROUTE, server.url))).arrayBuffer();
    const { film, script } = decodeReplay("duel", new Uint8Array(bytes));
    expect(script.result.winner).not.toContain(loser);
    expect([...script.result.scores.map(([, frags]) => frags), Math.round(film.ticks / 100)]).toEqual(
      [other, own, seconds].map(Number),
    );
  });

  test.each([
    ["idle idle --watch --json", "cannot go with --json"],
    ["idle idle idle --watch", "takes two mods"],
  ])("refuses %s", async (line, message) => {
    expect(await cli(home, "fight", ...line.split(" "))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
