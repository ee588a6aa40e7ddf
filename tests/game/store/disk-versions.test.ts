// Versions where the mods folder is damaged, is under git, or is from another release.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { DiskStore } from "../../../game/disk/disk-store.ts";
import { sha256 } from "../../../game/disk/disk-versions.ts";
import { readTree } from "../../../game/disk/files.ts";
import { engine } from "../../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../../support/folders.ts";
import { editorOver, modOf, packOf } from "../../support/stores.ts";

const MOD = { "m/mod.json": '{ "api": 1 }', "m/main.ts": "// one" };

function folderOf(files) {
  const mods = tempFolder(files);
  const open = () => new DiskStore({ mods });
  const sources = editorOver(open);
  const at = (path) => join(mods, path);
  const save = async (text) =>
    sources.write("m", [{ path: "main.ts", base: (await sources.read("m")).files["main.ts"], text }]);
  const versionFile = (number) =>
    at(`.rocketthink/versions/mods/${readdirSync(at(".rocketthink/versions/mods"))[0]}/${number}.json`);
  return { mods, open, sources, at, save, versionFile, read: (path) => readFileSync(at(path), "utf8") };
}

const numbersOf = (versions) => versions.map(({ number }) => number);
const contentPath = (text) => `.rocketthink/versions/contents/${sha256(text)}`;

test("a mod from before there were versions has its first before a save, and each content is stored once", async () => {
  const { sources, save, at } = folderOf(MOD);
  await save("// two");
  await save("// one");
  expect([numbersOf(await sources.versions("m")), (await sources.textAt("m", 1))["main.ts"]]).toEqual([
    [1, 2, 3],
    "// one",
  ]);
  expect(readdirSync(at(".rocketthink/versions/contents"))).toHaveLength(3);
});

test("git sees no versions and nothing displaced, from a repository around the mods or inside one", async () => {
  const { mods, sources, save, at } = folderOf({ ...MOD, "n/mod.json": '{ "api": 1 }', "n/.env": "kept" });
  const git = (cwd, ...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
      cwd,
      encoding: "utf8",
      stdio: "pipe",
    });
  for (const cwd of [at("m"), mods])
    for (const args of [["init"], ["add", "."], ["commit", "-m", "a"]]) git(cwd, ...args);
  await save("// two");
  await sources.name("m", 1, "good");
  await sources.restore("m", 1);
  await sources.remove("n");
  const status = (cwd) => git(cwd, "status", "--porcelain", "--untracked-files=all");
  expect([status(at("m")), status(mods), existsSync(at(".rocketthink/displaced/1/n/.env"))]).toEqual([
    "",
    " D n/.env\n D n/mod.json\n",
    true,
  ]);
});

test.each([
  ["is cut short", (text) => text.slice(0, 90)],
  ["is empty", () => ""],
  ["is of a later release", (text) => text.replace('"format": 1', '"format": 2')],
  ["leads out of the mod", (text) => text.replace("main.ts", "../out.ts")],
  ["leads into a .git", (text) => text.replace("main.ts", ".git/config")],
])("a version file that %s is named and left, and costs no other version and no number", async (_, damage) => {
  const { sources, save, versionFile } = folderOf(MOD);
  await save("// two");
  const damaged = damage(readFileSync(versionFile(2), "utf8"));
  writeFileSync(versionFile(2), damaged);
  await save("// three");
  const { versions, problems } = await sources.versionList("m");
  expect([numbersOf(versions), problems, readFileSync(versionFile(2), "utf8")]).toEqual([
    [1, 3, 4],
    [expect.stringContaining(versionFile(2))],
    damaged,
  ]);
  await expect(sources.restore("m", 2)).rejects.toThrow("2.json is damaged");
});

test("a damaged content is named and never restored, and is mended before the mod that has it is deleted", async () => {
  const { mods, sources, save, read } = folderOf(MOD);
  await save("// two");
  writeFiles(mods, { [contentPath("// one")]: "// eno", [contentPath("// two")]: "// owt" });
  await expect(sources.restore("m", 1)).rejects.toThrow(`${sha256("// one")} is damaged`);
  writeFiles(mods, { [contentPath("// two")]: "// owt" });
  await sources.remove("m");
  await sources.restore("m", 2);
  expect(read("m/main.ts")).toBe("// two");
});

test("where no version can be stored, saves go on, and whatever is given up is displaced", async () => {
  const { sources, save, read } = folderOf({ ...MOD, "m/b.ts": "b", ".rocketthink/versions": "in the way" });
  await save("// two");
  expect((await sources.versionList("m")).problems).toEqual([expect.stringContaining("Versions cannot be stored")]);
  await sources.write("m", [{ path: "b.ts", base: "b", text: null, discarded: "unsaved" }]);
  expect(await sources.remove("m")).toEqual([expect.stringContaining("displaced")]);
  const kept = ["1/m/b.ts", "2/m/b.ts", "3/m/main.ts"].map((path) => read(`.rocketthink/displaced/${path}`));
  expect(kept).toEqual(["b", "unsaved", "// two"]);
});

test("a forced install displaces a folder that is no mod, and a mod that is too big for a version", async () => {
  const { open, read, at } = folderOf({ ...MOD, "m/big.bin": new Uint8Array(33 * 1024 * 1024), "n/diary.txt": "mine" });
  await open()
    .prepareInstall(engine, packOf("p", modOf("m"), modOf("n")))
    .commit(true);
  expect([existsSync(at(".rocketthink/displaced/1/m/big.bin")), read(".rocketthink/displaced/1/n/diary.txt")]).toEqual([
    true,
    "mine",
  ]);
});

test("a mod whose files were deleted by hand comes back beside its .git, and overwrites nothing", async () => {
  const { mods, sources, read, at } = folderOf({ ...MOD, "m/README.md": "old", "m/.git/HEAD": "git" });
  await sources.versions("m");
  for (const path of Object.keys(MOD)) rmSync(at(path));
  writeFiles(mods, { "m/README.md": "new" });
  await sources.restore("m", 1);
  const paths = ["m/main.ts", "m/README.md", "m/.git/HEAD", ".rocketthink/displaced/1/m/README.md"];
  expect(paths.map(read)).toEqual(["// one", "old", "git", "new"]);
});

test("the page restores nothing through a link", async () => {
  const outside = tempFolder({ "b.ts": "outside" });
  const { sources, at } = folderOf({ ...MOD, "m/lib/b.ts": "inside" });
  await sources.versions("m");
  rmSync(at("m/lib"), { recursive: true });
  symlinkSync(outside, at("m/lib"), "junction");
  await expect(sources.restore("m", 1)).rejects.toThrow("is a link");
  for (const path of Object.keys(MOD)) rmSync(at(path));
  await expect(sources.restore("m", 1)).rejects.toThrow("is a link");
  expect([readFileSync(join(outside, "b.ts"), "utf8"), existsSync(at("m/main.ts"))]).toEqual(["outside", false]);
});

test.each([
  ["empty", ""],
  ["cut short", "export default {"],
])("a file that an editor has only just left %s is not a version", async (_, text) => {
  const { mods, sources } = folderOf(MOD);
  await sources.versions("m");
  writeFiles(mods, { "m/main.ts": text });
  const { mtimeMs } = statSync(join(mods, "m/main.ts"));
  const clock = vi.spyOn(Date, "now").mockReturnValue(Math.round(mtimeMs));
  onTestFinished(() => clock.mockRestore());
  expect(numbersOf(await sources.versions("m"))).toEqual([1]);
  clock.mockReturnValue(Math.round(mtimeMs) + 2000);
  expect(numbersOf(await sources.versions("m"))).toEqual([1, 2]);
});

test("the backups of earlier releases become named versions, once, and their folder is left as it was", async () => {
  const backups = {
    "1/m/main.ts": "// given up",
    "2/m/mod.json": '{ "api": 1, "name": "whole" }',
    "2/m/old.ts": "// whole",
    "2/m/.git/HEAD": "git",
    "1/own.ts": "// lone",
    "1/gone/README.md": "only this",
    "1/stray.zip": "no mod",
  };
  const inFolder = Object.entries(backups).map(([path, text]) => [`.rocketthink/backups/${path}`, text]);
  const { sources, at, read } = folderOf({ ...MOD, ...Object.fromEntries(inFolder) });
  expect((await sources.versionList("m")).versions.map(({ name }) => name)).toEqual([
    "backup-1",
    "backup-2",
    undefined,
  ]);
  expect([numbersOf(await sources.versions("m")), (await sources.deletedMods()).sort()]).toEqual([
    [3],
    ["gone", "own"],
  ]);
  expect(await Promise.all([sources.textAt("m", 1), sources.textAt("m", 2), sources.textAt("gone", 1)])).toEqual([
    { "mod.json": MOD["m/mod.json"], "main.ts": "// given up" },
    { "mod.json": backups["2/m/mod.json"], "old.ts": "// whole" },
    { "README.md": "only this" },
  ]);
  await sources.restore("own", 1);
  await sources.forget("gone");
  expect([read("own.ts"), await sources.deletedMods()]).toEqual(["// lone", []]);
  expect(
    Object.fromEntries([...readTree(at(".rocketthink/backups"))].map(([path, bytes]) => [path, `${bytes}`])),
  ).toEqual(backups);
});

test("the committed versions of format 1 open", async () => {
  const files = [...readTree(join(ROOT, "tests/samples/versions-1"))].map(([path, bytes]) => [
    `.rocketthink/versions/${path}`,
    bytes,
  ]);
  const { open, sources, read } = folderOf(Object.fromEntries(files));
  expect(await sources.versions("wasp")).toEqual([{ number: 1, savedAt: 1790000000000, name: "good" }]);
  await sources.restore("wasp", 2);
  expect([read("wasp.ts"), open().get("wasp").receipt().pack]).toEqual(["export default { tick() {} };\n", "friend"]);
});
