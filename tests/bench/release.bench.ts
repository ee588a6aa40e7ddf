// This checkout against the first release, which is taken from the clone's history and installed beside it.
import { execSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { ROOT, tempFolder, writeFiles } from "../support/folders.ts";
import { median, printReport } from "./report.ts";

const RELEASE = "19fb392";
const PROCESSES = 5;
const ROUNDS = 15;

/** The same source is built in both trees. Only the name of the file that sets up a match differs. */
const rigIn = (root, modes) => {
  const from = (path) => JSON.stringify(join(root, path));
  return `
    import { Field, shippedMod, WARM_UP_TICKS } from ${from("tests/bench/swarm/field.ts")};
    import { setupFor } from ${from(`game/sim/${modes}.ts`)};
    import { MAPS } from ${from("game/sim/map.ts")};
    import { Match } from ${from("game/sim/match.ts")};
    import { loadEngine } from ${from("runtime/sandbox/engine.ts")};

    process.chdir(${JSON.stringify(root)});
    const engine = await loadEngine();
    const ids = ["quake3", "pronav", "swarm", "ut2004", "pathfinder", "lead", "ut2004-seeker", "dumbfire"];
    const mods = ids.map(shippedMod);

    function quake3(options) {
      const field = new Field(mods[0], { ...options, params: { thinkEvery: 0.01 } });
      field.time(WARM_UP_TICKS);
      return () => field.time(Math.ceil(50_000 / options.rockets));
    }

    function bots(round) {
      const lineup = { mode: "spectate", skill: "hard", bots: 8, fragLimit: 0, minutes: 0 };
      // The first release seats one more than it is asked for.
      const setup = setupFor(lineup, MAPS.courtyard, ids, round);
      const match = new Match(engine, { ...setup, seats: setup.seats.slice(0, 8) });
      for (const mod of mods) match.apply({ type: "load", mod });
      const start = performance.now();
      while (match.tick < 3000) match.step();
      const microseconds = ((performance.now() - start) * 1000) / match.tick;
      globalThis.hashes.add(match.hash);
      match.close();
      return microseconds;
    }

    export default {
      "The Quake 3 tick, a rocket: 100 in the open": quake3({ rockets: 100 }),
      "The Quake 3 tick, a rocket: 1,000 among 30 walls": quake3({ rockets: 1000, walls: 30 }),
      "A tick of a classic match of eight hard bots": bots,
    };`;
};

const builderFor = (root, name) => `
  import { sandboxPlugin } from ${JSON.stringify(join(root, "runtime/build/sandbox-plugin.ts"))};
  export default {
    logLevel: "warn",
    plugins: [sandboxPlugin(${JSON.stringify(root)})],
    ssr: { noExternal: true },
    build: { ssr: "${name}.js", outDir: "${name}", target: "node20", rolldownOptions: { output: { topLevelVar: false } } },
  };`;

const TAKE_TURNS = `
  globalThis.hashes = new Set();
  const trees = [(await import("./then/then.js")).default, (await import("./now/now.js")).default];
  const times = Object.keys(trees[0]).map((name) => [name, [], []]);
  for (let round = 0; round <= ${ROUNDS}; round++)
    for (const [name, ...lists] of times)
      for (const tree of round % 2 ? [0, 1] : [1, 0]) {
        const time = trees[tree][name](round);
        if (round > 0) lists[tree].push(time);
      }
  if (hashes.size !== ${ROUNDS + 1}) throw new Error("The two trees did not play the same matches");
  console.log(JSON.stringify(times));`;

test("against the first release", async () => {
  const home = tempFolder({ "package.json": { type: "module" }, "turns.js": TAKE_TURNS });
  const released = tempFolder();
  execSync(`git archive --output "${join(released, "tree.tar")}" ${RELEASE}`, { cwd: ROOT });
  execSync("tar -xf tree.tar && npm ci --ignore-scripts", { cwd: released });
  for (const [name, root, modes] of [
    ["then", released, "lineup"],
    ["now", ROOT, "game-modes"],
  ]) {
    writeFiles(home, { [`${name}.js`]: rigIn(root, modes), [`${name}.config.js`]: builderFor(root, name) });
    const vite = startCli(home, ["build", "-c", `${name}.config.js`], join(root, "node_modules/vite/bin/vite.js"));
    expect(await vite.exited, vite.stderr).toBe(0);
  }

  const runs = [];
  for (let count = 0; count < PROCESSES; count++) {
    const run = startCli(home, [], join(home, "turns.js"));
    expect([await run.exited, run.stderr]).toEqual([0, ""]);
    runs.push(JSON.parse(run.stdout));
  }
  const rows = runs[0].map(([name], row) => {
    const each = runs.map((run) => run[row]);
    const times = [1, 2].map((tree) => median(each.flatMap((lists) => lists[tree])).toFixed(2));
    const ratios = each.map(([, then, now]) => median(now.map((time, round) => time / then[round])));
    const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
    return [name, ...times, median(ratios).toFixed(2), range];
  });
  printReport("Microseconds", ["", `At ${RELEASE}`, "Now", "Ratio", `In ${PROCESSES} processes`], rows);
});
