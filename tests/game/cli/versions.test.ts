import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { DiskStore } from "../../../game/disk/disk-store.ts";
import { readTree } from "../../../game/disk/files.ts";
import { readVersion } from "../../../game/store/versions.ts";
import { cli, startHost, startServer } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { tempFolder, writeFiles } from "../../support/folders.ts";

const LONG = { tags: "long" };
const saying = (word) => guidance(`launch() { console.log("${word}"); }`);
const ACE = { "mods/ace/mod.json": { api: 1 }, "mods/ace/main.ts": saying("one") };

/** Reads the stored versions without recording any, as listing them would. */
async function stored(home, path = "main.ts", id = "ace") {
  const index = await new DiskStore({ mods: join(home, "mods") }).versions.open();
  return index.of(id).map((version) => readVersion(index, version).files.get(path)?.toString());
}

/** A home in which ace has said "one", as the version named good, and now says "two". */
async function twoVersions(first = "one") {
  const home = tempFolder({ ...ACE, "mods/ace/main.ts": saying(first) });
  expect((await cli(home, "versions", "ace", "--name", "good")).stdout).toBe("ace@1 is now also ace@good\n");
  return writeFiles(home, { "mods/ace/main.ts": saying("two") });
}

test(
  "two servers on one folder record each save of an outside editor once, a README's too, and follow a rename",
  LONG,
  async () => {
    const home = tempFolder(ACE);
    const servers = [await startServer(home), await startHost(home, ["--bots", "0"])];
    for (const { stop } of servers) onTestFinished(stop);
    const expected = [saying("one")];
    for (const word of ["two", "three"]) {
      writeFiles(home, { "mods/ace/main.ts": saying(word) });
      expected.push(saying(word));
      await expect.poll(() => stored(home)).toEqual(expected);
    }
    writeFiles(home, { "mods/ace/main.ts": saying("three"), "mods/ace/README.md": "Notes" });
    await expect
      .poll(() => stored(home, "README.md"), { timeout: 10_000 })
      .toEqual([undefined, undefined, undefined, "Notes"]);
    renameSync(join(home, "mods/ace"), join(home, "mods/king"));
    await expect.poll(() => stored(home, "main.ts", "king")).toEqual([...expected, saying("three")]);
    expect(servers.map(({ stderr }) => stderr.includes("ersion"))).toEqual([false, false]);
  },
);

test("a version is an entrant, by number or by name, and an unknown one lists those that there are", LONG, async () => {
  const home = await twoVersions();
  const said = async (mod) =>
    JSON.parse((await cli(home, "run", "head-on", "--mod", mod, "--json")).stdout).logs[0].text;
  expect([await said("ace@good"), await said("ace@2"), await said("ace")]).toEqual(["one", "two", "two"]);
  const { stdout } = await cli(home, "compare", "ace", "ace@good", "--scenario", "head-on", "--trials", "2");
  expect(stdout).toContain("ace (ace@good)");
  for (const [args, message] of [
    [["fight", "ace", "ace@best"], 'ace has no version "best". It has 1 to 2, ace@good.'],
    [["versions", "ace@9"], 'ace has no version "9"'],
    [["fight", "ace", "aec@1"], 'There is no mod "aec"'],
    [["fight", "ace", "lead@1"], "It has none"],
    [["tune", "ace@1", "--write"], "--write cannot change ace@1"],
  ])
    expect(await cli(home, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("the command lists, restores and forgets", LONG, async () => {
  const home = await twoVersions();
  const run = async (...args) => (await cli(home, "versions", ...args)).stdout;
  expect(await run("ace")).toMatch(/1 +[\d: -]+good\n +2 +[\d: -]+current +changed main\.ts\n$/);
  expect(await run("ace@good", "--restore")).toContain("Restored ace@good");
  expect(readFileSync(join(home, "mods/ace/main.ts"), "utf8")).toBe(saying("one"));
  await cli(home, "remove", "ace", "--force");
  expect(await run()).toMatch(/ace +3 +[\d: -]+good +deleted/);
  await run("ace", "--forget");
  expect([await run(), existsSync(join(home, "mods/ace"))]).toEqual([
    expect.stringContaining("There are no versions"),
    false,
  ]);
});

test("no pack or export has anything of an earlier version", LONG, async () => {
  const secret = "only-in-a-version";
  const home = await twoVersions(secret);
  await cli(home, "pack", "ace", "--all-files", "-o", "ace.zip");
  await cli(home, "export", "site");
  const site = readTree(join(home, "site"));
  const zips = [readFileSync(join(home, "ace.zip")), site.get("site.zip")];
  const files = [...site, ...zips.flatMap((zip) => Object.entries(unzipSync(zip)))];
  const having = (text) => files.filter(([, bytes]) => Buffer.from(bytes).includes(text)).map(([path]) => path);
  expect([having(secret), having(saying("two"))]).toEqual([[], ["mods/ace/main.ts", "mods/ace/main.ts"]]);
  expect(await stored(home)).toContain(saying(secret));
});
