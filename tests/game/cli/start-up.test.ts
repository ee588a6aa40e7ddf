import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../../support/cli.ts";
import { ROOT, tempFolder } from "../../support/folders.ts";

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
