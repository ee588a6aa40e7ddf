import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { cli } from "../support/cli.ts";
import { guidance } from "../support/fly.ts";
import { tempFolder } from "../support/folders.ts";
import { chasers, leagueFolder, runLeague } from "../support/league.ts";
import { startWine, windowsPath } from "./wine.ts";

const CHASER = guidance(`params: { speed: { default: 200, min: 200, max: 900 } },
  airframe: ({ speed }) => ({ speed }),
  tick({ rocket }) { const target = rocket.nearest(); if (target) rocket.steerTo(target.position); }`);
const OWN = { "mods/mine/mod.json": { api: 1 }, "mods/mine/main.ts": CHASER };

let wine;
beforeAll(() => {
  wine = startWine();
});
afterAll(() => wine?.stop());

const read = (...path) => readFileSync(join(...path), "utf8");

async function succeed(cwd, ...args) {
  const { status, stdout, stderr } = await wine.cli(cwd, ...args);
  expect(status, `${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

test("the Node under test is one for Windows", async () => {
  const { stdout } = await wine.startNode(tempFolder(), "-p", "process.platform").finished;
  expect(stdout.trim()).toBe("win32");
});

test.each([
  "run crossing --mod mine --json",
  "compare mine lead --trials 4 --json",
  "fight mine lead --rounds 1 --json",
  "fight evader tracker --ruleset standoff --rounds 1 --json",
  "challenge first-turn --mod mine --json",
  "list --json",
])("%s prints what it prints on Linux", async (command) => {
  const home = tempFolder(OWN);
  expect(await succeed(home, ...command.split(" "))).toBe((await cli(home, ...command.split(" "))).stdout);
});

test("a new mod is tested, packed, installed elsewhere, removed and exported", async () => {
  const [author, friend] = [tempFolder(), tempFolder()];
  await succeed(author, "new", "fresh", "--from", "lead");
  await succeed(author, "test", "fresh");
  await succeed(author, "pack", "mods\\fresh", "-o", "fresh.zip");
  await cli(author, "pack", "fresh", "-o", "linux.zip");
  expect(readFileSync(join(author, "fresh.zip"))).toEqual(readFileSync(join(author, "linux.zip")));
  await succeed(friend, "install", windowsPath(join(author, "fresh.zip")));
  expect(read(friend, "mods/fresh/main.ts")).toBe(read(author, "mods/fresh/main.ts"));
  await succeed(friend, "export", "www\\game");
  expect(read(friend, "www/game/index.html")).toContain("<title>Rocketthink</title>");
  await succeed(friend, "remove", "fresh");
  expect(existsSync(join(friend, "mods/fresh"))).toBe(false);
});

test("tune writes what it writes on Linux, and a replay recorded here verifies there", async () => {
  const [here, there] = [tempFolder(OWN), tempFolder(OWN)];
  const tune = [
    "tune",
    "mine",
    "--scenario",
    "crossing",
    "--for",
    "hitRate",
    "--generations",
    "3",
    "--trials",
    "4",
    "--write",
  ];
  await succeed(here, ...tune);
  await cli(there, ...tune);
  expect(read(here, "mods/mine/main.ts")).not.toBe(CHASER);
  expect(read(here, "mods/mine/main.ts")).toBe(read(there, "mods/mine/main.ts"));
  await succeed(here, "run", "crossing", "--mod", "mine", "--replay", "shot.replay");
  expect((await cli(here, "replay", "shot.replay", "--verify")).status).toBe(0);
});

test("a league played here verifies on Linux, and a second run plays nothing", async () => {
  const folder = leagueFolder(chasers(3));
  const { standings } = JSON.parse(await succeed(folder, "league", "--json", "--site", "www\\league"));
  expect(await runLeague(folder, "--verify")).toMatchObject({ status: 0, verified: 6, differences: [], standings });
  expect(existsSync(join(folder, "www/league/index.html"))).toBe(true);
  expect(JSON.parse(await succeed(folder, "league", "--json")).played).toBe(0);
});

test("an output cannot replace a mod's source under another spelling of its path", async () => {
  const home = tempFolder(OWN);
  const { status, stderr } = await wine.cli(home, "run", "crossing", "--mod", "mine", "--svg", "MODS\\Mine\\MAIN.TS");
  expect([status, read(home, "mods/mine/main.ts")], stderr).toEqual([2, CHASER]);
});

test("play serves the game, and reloads a mod however a Windows program saves it", async () => {
  const home = tempFolder(OWN);
  const server = wine.startCli(home, "play", "--port", "0", "--no-open");
  onTestFinished(() => server.child.kill());
  await expect.poll(() => server.output().stdout, { timeout: 300_000 }).toContain("http://127.0.0.1:");
  const [url] = /http:\S+/.exec(server.output().stdout);
  expect(await (await fetch(url)).text()).toContain("<title>Rocketthink</title>");
  const feed = new WebSocket(new URL("/mods", url));
  onTestFinished(() => feed.close());
  await once(feed, "message");
  let latest = "";
  feed.on("message", (data) => {
    latest = JSON.parse(data).changes?.[0].mod?.source.files["main.ts"] ?? latest;
  });
  const saves = {
    "in place": "fs.writeFileSync(file, text)",
    "by a rename": "fs.writeFileSync(file + '.tmp', text); fs.renameSync(file + '.tmp', file)",
    "after a backup": "fs.renameSync(file, file + '~'); fs.writeFileSync(file, text)",
    "after a delete": "fs.rmSync(file); fs.writeFileSync(file, text)",
    "with a BOM and CRLF": "fs.writeFileSync(file, '\\ufeff' + text.replaceAll('\\n', '\\r\\n'))",
    "as UTF-16": "fs.writeFileSync(file, '\\ufeff' + text, 'utf16le')",
  };
  for (const [way, save] of Object.entries(saves)) {
    const script = `const file = 'main.ts', text = ${JSON.stringify(`// Saved ${way}.\n${CHASER}`)}; ${save}`;
    expect((await wine.startNode(join(home, "mods/mine"), "-e", script).finished).stderr).toBe("");
    await expect.poll(() => latest).toContain(`// Saved ${way}.`);
  }
});
