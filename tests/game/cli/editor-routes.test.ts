import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { OPERATIONS } from "../../../game/store/source-service.ts";
import { startHost, startServer } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

const main = guidance("params: { turn: { default: 1 } }");
const FILES = {
  "mods/m/mod.json": { api: 1 },
  "mods/m/main.ts": main,
  "outside/mod.json": { api: 1 },
  "outside/main.ts": main,
};
const ROUTES = ["read", "versions", "sourceAt", "versionList", "textAt", "deletedMods", ...Object.keys(OPERATIONS)];
const WRITTEN = '200 {"conflicts":[],"notes":[]}';
const writing = (path, id = "m") => ({
  id,
  edits: [{ path, base: path.endsWith("main.ts") ? main : null, text: "changed" }],
});

async function post(port, route, body, headers = { Origin: `http://127.0.0.1:${port}` }) {
  const options = { host: "127.0.0.1", port, path: `/${route}`, method: "POST", headers, agent: false };
  const [response] = await once(request(options).end(JSON.stringify(body)), "response");
  return `${response.statusCode} ${await text(response)}`;
}

test("play takes a write only from its own page, and never through a link", async () => {
  const home = tempFolder(FILES);
  symlinkSync(join(home, "outside"), join(home, "mods/linked"), "junction");
  symlinkSync(join(home, "outside"), join(home, "mods/m/door"), "junction");
  const { port, stop } = await startServer(home);
  onTestFinished(stop);
  for (const headers of [
    {},
    { Origin: "http://other.test" },
    { Origin: `http://other.test:${port}`, Host: `other.test:${port}` },
  ])
    for (const route of ROUTES)
      expect(await post(port, `source/${route}`, writing("main.ts"), headers)).toMatch(/^403/);
  for (const [route, body] of [
    ["source/write", writing("main.ts", "linked")],
    ["source/write", writing("door/new.ts")],
    ["source/write", writing("door/deeper/new.ts")],
    ["source/rename", { id: "other", from: "linked" }],
    ["packs/keep", { id: "linked", values: { turn: 2 } }],
  ])
    expect(await post(port, route, body)).toMatch(/^400 .* is a link/);
  expect(await post(port, "source/write", writing("main.ts", join(home, "outside")))).toMatch(/^400 /);
  expect([readdirSync(join(home, "outside")), readFileSync(join(home, "outside/main.ts"), "utf8")]).toEqual([
    ["main.ts", "mod.json"],
    main,
  ]);
  expect(await post(port, "source/write", writing("main.ts"))).toBe(WRITTEN);
  expect(readFileSync(join(home, "mods/m/main.ts"), "utf8")).toBe("changed");
});

test("a host's mods can be read and written with the host's token alone", async () => {
  const { port, guestUrl, hostUrl, stop } = await startHost(tempFolder(FILES), ["--bots", "0"]);
  onTestFinished(stop);
  const as = (url) => ({ Origin: `http://127.0.0.1:${port}`, Authorization: `Bearer ${new URL(url).hash.slice(1)}` });
  for (const headers of [undefined, as(guestUrl)]) {
    for (const route of ROUTES)
      expect(await post(port, `source/${route}`, { id: "m" }, headers)).toMatch(/^403 Only the host's own link/);
  }
  expect(await post(port, "source/write", writing("main.ts"), as(hostUrl))).toBe(WRITTEN);
});
