import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { beforeAll, describe, test } from "vitest";
import { DiskStore } from "../../../game/disk/disk-store.ts";
import { CLI, cli, startCli, startServer } from "../../support/cli.ts";
import { ROOT, tempFolder, writeFiles } from "../../support/folders.ts";
import { hunterAndLibrary } from "../../support/sample-mods.ts";

const read = (...path) => readFileSync(join(...path), "utf8");
let author;
let first;
let second;

async function packOf(files, name) {
  const folder = tempFolder(files);
  await cli(folder, "pack", "hunter", "-o", name);
  return [folder, join(folder, name)];
}

beforeAll(async () => {
  const litter = {
    "mods/hunter/.env": "secret",
    "mods/hunter/main.ts~": "old",
    "mods/hunter/node_modules/x/index.js": "",
    "mods/other.ts": "private",
  };
  [[author, first], [, second]] = await Promise.all([
    packOf({ ...hunterAndLibrary(), ...litter }, "first.zip"),
    packOf(hunterAndLibrary({ version: "1.1.0", libraryVersion: "2.0.0", lead: 0.9 }), "second.zip"),
  ]);
});

async function installed(...packs) {
  const folder = tempFolder();
  for (const pack of packs) await cli(folder, "install", pack);
  return folder;
}

describe.concurrent("packs", () => {
  test("hold a mod, its scenarios, maps and libraries and no junk files, in the same bytes each time", async ({
    expect,
  }) => {
    expect(Object.keys(unzipSync(readFileSync(first))).sort()).toEqual(
      [...Object.keys(hunterAndLibrary()), "pack.json"].sort(),
    );
    const [, again] = await packOf(hunterAndLibrary(), "again.zip");
    expect(readFileSync(again)).toEqual(readFileSync(first));
  });

  test("fly to the same hash in another folder, and pass check and test there", { tags: "long" }, async ({
    expect,
  }) => {
    const friend = tempFolder();
    expect((await cli(friend, "install", first)).stdout).toMatch(
      /hunter 1\.0\.0 by Rocketthink.*aiming +1\.2\.0 +new.*Installed 2 mods/s,
    );
    const fly = async (folder) =>
      JSON.parse((await cli(folder, "run", "crossing", "--mod", "hunter", "--json")).stdout);
    const [here, there] = [await fly(author), await fly(friend)];
    expect([there.hash, there.rockets[0].end]).toEqual([here.hash, "hit"]);
    expect([(await cli(friend, "check")).status, (await cli(friend, "test")).status]).toEqual([0, 0]);
    expect((await cli(friend, "install", first)).stdout).toContain("installed already");
  });

  test("pack refuses a mod that does not load, and a map that would be left behind", { tags: "long" }, async ({
    expect,
  }) => {
    const stray = { format: 1, extends: "duel", map: "../../../field.json" };
    const folder = tempFolder({ ...hunterAndLibrary(), "mods/bad.ts": "(", "mods/hunter/scenarios/stray.json": stray });
    expect(await cli(folder, "pack", "bad", "-o", "a.zip")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("bad.ts:1"),
    });
    expect(await cli(folder, "pack", "hunter", "-o", "a.zip")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("left behind"),
    });
    expect(readdirSync(folder)).toEqual(["mods"]);
  });

  test("upgrading says what changed, and keeps whatever else was in the folder", async ({ expect }) => {
    const folder = writeFiles(await installed(first), { "mods/hunter/.git/HEAD": "mine" });
    expect((await cli(folder, "install", second)).stdout).toContain("1.0.0 → 1.1.0; changed main.ts, changed mod.json");
    expect(read(folder, "mods/.rocketthink/displaced/1/hunter/.git/HEAD")).toBe("mine");
  });

  test("an edited mod is listed as such, and is neither replaced nor removed without --force, which keeps a copy", {
    tags: "long",
  }, async ({ expect }) => {
    const folder = await installed(first);
    const edited = `${read(folder, "mods/hunter/main.ts")}// mine`;
    writeFiles(folder, { "mods/hunter/main.ts": edited });
    expect((await cli(folder, "list")).stdout).toMatch(/hunter +1\.0\.0 +pack hunter \(edited\) +ok/);
    for (const args of [
      ["install", second],
      ["remove", "hunter"],
    ]) {
      expect(await cli(folder, ...args)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("you have edited hunter"),
      });
    }
    expect([read(folder, "mods/hunter/main.ts"), read(folder, "mods/aiming/mod.json")]).toEqual([
      edited,
      expect.stringContaining("1.2.0"),
    ]);
    const { stdout } = await cli(folder, "install", second, "--force");
    expect(read(folder, "mods/hunter/main.ts")).toContain("0.9");
    await cli(folder, .../To bring it back: rocketthink (.*)/.exec(stdout)[1].split(" "));
    expect(read(folder, "mods/hunter/main.ts")).toBe(edited);
  });

  test("a mod that the user wrote is safe too, whatever its shape or case", { tags: "long" }, async ({ expect }) => {
    const folder = tempFolder({ "mods/Hunter.js": "mine", "mods/own.ts": "own" });
    expect(await cli(folder, "install", first)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Hunter.js is your own"),
    });
    expect([(await cli(folder, "remove", "own")).status, readdirSync(join(folder, "mods"))]).toEqual([
      2,
      ["Hunter.js", "own.ts"],
    ]);
    expect((await cli(folder, "remove", "own", "--force")).stdout).toContain("rocketthink versions own@1 --restore");
    await cli(folder, "versions", "own", "--restore");
    expect(read(folder, "mods/own.ts")).toBe("own");
  });

  test("neither remove nor an upgrade breaks a dependant", { tags: "long" }, async ({ expect }) => {
    const folder = await installed(first);
    expect(await cli(folder, "remove", "aiming", "--force")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("hunter needs aiming"),
    });
    cpSync(join(folder, "mods/hunter"), join(folder, "mods/fork"), { recursive: true });
    expect(await cli(folder, "install", second)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("fork needs aiming ^1.2.0, but aiming is version 2.0.0"),
    });
    expect((await cli(folder, "remove", "quake3")).status).toBe(2);
    await cli(folder, "remove", "fork", "hunter", "aiming", "--force");
    expect(readdirSync(join(folder, "mods"))).toEqual([".rocketthink"]);
  });

  test("an install that is killed at any rename is all there or not at all, once the folder is next opened", {
    tags: "long",
  }, async ({ expect }) => {
    const before = await installed(first);
    const killer = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
      let left = Number(process.argv.pop()); const rename = fs.renameSync;
      fs.renameSync = (...args) => { if (left-- === 0) process.kill(process.pid, "SIGKILL"); rename(...args); };
      syncBuiltinESMExports(); await import(${JSON.stringify(`file://${CLI}`)});`;
    const script = join(tempFolder({ "killer.mjs": killer }), "killer.mjs");
    const seen = [];
    for (let renames = 0, status; status !== 0; renames++) {
      const folder = tempFolder();
      cpSync(before, folder, { recursive: true });
      status = await startCli(folder, ["install", second, String(renames)], script).exited;
      const mods = new DiskStore({ mods: join(folder, "mods") });
      const state = ["hunter", "aiming"].map(
        (id) =>
          `${mods.find(id).manifest.version} ${
            mods.get(id).receipt().files["mod.json"] ===
            createHash("sha256")
              .update(read(mods.path, id, "mod.json"))
              .digest("hex")
          }`,
      );
      seen.push([...state, ...readdirSync(join(mods.path, ".rocketthink"))].join());
    }
    expect(seen).toEqual(["1.0.0 true,1.2.0 true,installed", ...Array(9).fill("1.1.0 true,2.0.0 true,installed")]);
  });

  test("a download follows redirects, checks its hash, and has limits of time and size", { tags: "long" }, async ({
    expect,
    onTestFinished,
  }) => {
    const zip = readFileSync(first);
    const endless = (response) => response.write(Buffer.alloc(1 << 20), (error) => error || endless(response));
    const routes = {
      "/moved": (response) => response.writeHead(302, { location: "/a.zip" }).end(),
      "/a.zip": (response) => response.end(zip),
      "/slow": (response) => response.write("PK"),
      "/endless": endless,
    };
    const host = createServer((request, response) =>
      (routes[request.url] ?? (() => response.writeHead(404).end()))(response),
    ).listen(0, "127.0.0.1");
    await once(host, "listening");
    onTestFinished(() => host.close().closeAllConnections());
    const folder = tempFolder();
    const install = (path, ...flags) =>
      cli(folder, "install", `http://127.0.0.1:${host.address().port}${path}`, ...flags);
    for (const [args, message] of [
      [["/gone"], "404"],
      [["/slow", "--timeout", "1"], "took over 1 s"],
      [["/endless"], "over the limit"],
      [["/a.zip", "--sha256", "0".repeat(64)], "not the one given"],
    ]) {
      expect(await install(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    }
    expect(readdirSync(folder)).toEqual([]);
    expect((await install("/moved", "--sha256", createHash("sha256").update(zip).digest("hex"))).status).toBe(0);
  });

  test("only the server's own page can install through it", async ({ expect, onTestFinished }) => {
    const folder = tempFolder();
    const server = await startServer(folder);
    onTestFinished(() => server.stop());
    const post = async (headers) =>
      (await fetch(`${server.url}packs/install`, { method: "POST", headers, body: readFileSync(first) })).status;
    expect([await post({}), await post({ origin: "http://example.com" }), existsSync(join(folder, "mods"))]).toEqual([
      403,
      403,
      false,
    ]);
    expect([await post({ origin: server.url.slice(0, -1) }), existsSync(join(folder, "mods/hunter"))]).toEqual([
      200,
      true,
    ]);
    expect((await fetch(`${server.url}packs/copied?name=hunter/main.ts`)).status).toBe(400);
  });

  test("export will not write over someone else's files", async ({ expect }) => {
    const folder = tempFolder({ "site/index.html": "mine" });
    expect([(await cli(folder, "export", "site")).status, read(folder, "site/index.html")]).toEqual([2, "mine"]);
  });

  test("a receipt of format 1 is read", ({ expect }) => {
    const receipt = read(ROOT, "tests/samples/receipt-1.json");
    const mods = tempFolder({ ".rocketthink/installed/aiming.json": receipt, "aiming.ts": "" });
    expect(new DiskStore({ mods }).get("aiming").receipt()).toMatchObject({
      pack: "hunter",
      files: { "main.ts": expect.stringMatching(/^[0-9a-f]{64}$/) },
    });
  });
});
