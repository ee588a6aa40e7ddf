import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SHIPPED_IDS } from "../../../game/store/shipped.ts";
import { CLI, startCli } from "../../support/cli.ts";
import { shipped } from "../../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../../support/folders.ts";

/** Text that is in the built commands only where they hold or import each library. */
const HEAVY = {
  chokidar: "FSWatcher",
  "zip.js": "ERR_EOCDR_NOT_FOUND",
  rolldown: 'from "rolldown"',
  tinypool: 'from "tinypool"',
  undici: 'from "undici"',
  ws: 'from "ws"',
};

function librariesIn(files) {
  const texts = files.map((file) => readFileSync(file, "utf8"));
  return Object.keys(HEAVY).filter((name) => texts.some((text) => text.includes(HEAVY[name])));
}

test("run loads no library that it does not use, and no file from node_modules", () => {
  const home = tempFolder();
  // V8's coverage report lists every script that the process loaded.
  const env = { ...process.env, NODE_V8_COVERAGE: home };
  expect(spawnSync(process.execPath, [CLI, "run", "head-on"], { cwd: home, env }).status).toBe(0);
  const urls = readdirSync(home).flatMap((report) =>
    JSON.parse(readFileSync(join(home, report), "utf8")).result.map(({ url }) => url),
  );
  const files = urls.flatMap((url) => (url.startsWith("file:") ? new URL(url) : []));
  const built = readdirSync(join(ROOT, "dist/node")).map((name) => join(ROOT, "dist/node", name));
  expect(files.length).toBeGreaterThan(1);
  expect(librariesIn(built)).toEqual(Object.keys(HEAVY));
  expect(librariesIn(files)).toEqual([]);
  expect(urls.filter((url) => /node_modules|undici/.test(url))).toEqual([]);
});

test("the build holds each shipped mod as the compiler makes it", () => {
  const built = JSON.parse(readFileSync(join(ROOT, "dist/node/shipped-mods.json"), "utf8"));
  expect(built).toEqual(SHIPPED_IDS.map((id) => shipped[id]));
});

test("a shipped mod comes from the build only until its source is edited", async () => {
  const clone = tempFolder();
  for (const part of ["dist/node", "mods", "package.json"])
    cpSync(join(ROOT, part), join(clone, part), { recursive: true });
  const main = (word) => `export default { launch() { console.log("${word}"); } };`;
  const marked = { ...shipped.quake3, modules: { [shipped.quake3.main]: { code: main("built") } } };
  writeFiles(clone, { "dist/node/shipped-mods.json": [marked] });
  const run = async () => {
    const running = startCli(clone, ["run", "head-on"], join(clone, "dist/node/cli.js"));
    await running.exited;
    return running.stdout;
  };
  expect(await run()).toContain("quake3: built");
  writeFiles(clone, { "mods/quake3/main.ts": main("edited") });
  expect(await run()).toContain("quake3: edited");
});
