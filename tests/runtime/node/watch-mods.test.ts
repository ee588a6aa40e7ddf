// Each way of saving, against the real watcher.
import { execFileSync } from "node:child_process";
import { renameSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ModWatcher } from "../../../runtime/node/watch-mods.ts";
import { tempFolder, writeFiles } from "../../support/folders.ts";

const START = { "m/mod.json": { api: 1 }, "m/main.ts": "old", "m/util.ts": "util" };

/** The files and their events stay real. Only the watcher's clock is faked, so a slow computer cannot stretch a gap. */
function useFakeClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "performance"] });
  onTestFinished(() => vi.useRealTimers());
}

async function watching(files = START, options = {}, under = []) {
  const folder = join(tempFolder(), "mods");
  writeFiles(folder, files);
  const changes = [];
  const describe = (change) =>
    change.mod
      ? `${change.mod.source.id}: ${Object.values(change.mod.source.files)
          .filter((text) => !text.includes("api"))
          .join(" ")}`
      : `${change.type} ${change.id}`;
  const watcher = new ModWatcher([...under, folder], (batch) => changes.push(...batch.map(describe)), options);
  onTestFinished(() => watcher.close());
  await watcher.ready;
  return {
    folder,
    at: (path) => join(folder, path),
    write: (more) => writeFiles(folder, more),
    /** Waits until the watcher has seen the half-finished save, and then lets exactly this long pass for it. */
    async pause(milliseconds) {
      while (watcher.pending.size === 0) await vi.advanceTimersByTimeAsync(1);
      vi.advanceTimersByTime(milliseconds);
    },
    /** All that was reported. A marker is saved last, so anything extra would have arrived before it. */
    async reported(count) {
      await expect.poll(() => changes.length).toBeGreaterThanOrEqual(count);
      writeFiles(folder, { "zz.ts": `marker${Math.random()}` });
      await expect.poll(() => changes.at(-1)).toMatch(/^zz: marker/);
      return changes.splice(0).slice(0, -1);
    },
  };
}

describe.each([{ poll: false }, { poll: true }])("one save is one reload, of the final text (%j)", (options) => {
  const saves = {
    "a plain write": ({ write }) => write({ "m/main.ts": "new" }),
    "a rename over the file": ({ write, at }) => {
      write({ "m/.main.ts.tmp": "new" });
      renameSync(at("m/.main.ts.tmp"), at("m/main.ts"));
    },
    async "Vim's probe, backup and swap files"({ write, at, pause }) {
      write({ "m/4913": "", "m/.main.ts.swp": "swap" });
      rmSync(at("m/4913"));
      renameSync(at("m/main.ts"), at("m/main.ts~"));
      await pause(10);
      write({ "m/main.ts": "new" });
      rmSync(at("m/main.ts~"));
    },
    async "JetBrains' temporary and backup files"({ write, at, pause }) {
      write({ "m/main.ts___jb_tmp___": "new" });
      renameSync(at("m/main.ts"), at("m/main.ts___jb_old___"));
      await pause(10);
      renameSync(at("m/main.ts___jb_tmp___"), at("m/main.ts"));
      rmSync(at("m/main.ts___jb_old___"));
    },
    async "Emacs's dangling lock link"({ write, at }) {
      if (process.platform !== "win32") symlinkSync("me@host.123", at("m/.#main.ts"));
      write({ "m/#main.ts#": "draft" });
      await vi.advanceTimersByTimeAsync(60);
      write({ "m/main.ts": "new" });
    },
    async "a truncate, then a write 30 ms later"({ write, at, pause }) {
      truncateSync(at("m/main.ts"));
      await pause(30);
      write({ "m/main.ts": "new" });
    },
    async "two writes 20 ms apart"({ write, pause }) {
      write({ "m/main.ts": "unformatted" });
      await pause(20);
      write({ "m/main.ts": "new" });
    },
  };

  test.each(Object.keys(saves))("%s", async (name) => {
    useFakeClock();
    const mods = await watching(START, options);
    await saves[name](mods);
    expect(await mods.reported(1)).toEqual(["m: new util"]);
  });
});

test("a git checkout of many files is one reload of each mod", async () => {
  const version = (text) =>
    Object.fromEntries(
      ["a", "b"].flatMap((id) =>
        Array.from({ length: 20 }, (_, index) => [`${id}/${index ? `f${index}` : "main"}.ts`, text]),
      ),
    );
  const mods = await watching({ "a/mod.json": { api: 1 }, "b/mod.json": { api: 1 }, ...version("one") });
  const git = (...args) =>
    execFileSync(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", ...args],
      { cwd: mods.folder, stdio: "pipe" },
    );
  git("init");
  git("add", ".");
  git("commit", "-m", "one");
  mods.write(version("two"));
  git("commit", "-am", "two");
  await mods.reported(2);
  git("checkout", "HEAD~1");
  expect(await mods.reported(2)).toEqual(["a", "b"].map((id) => `${id}: ${Array(20).fill("one").join(" ")}`));
});

test("unchanged text is only a touch, and a README is nothing", async () => {
  const { write, reported } = await watching();
  write({ "m/README.md": "words", "m/scenarios/a.json": "{}" });
  expect(await reported(0)).toEqual([]);
  write({ "m/main.ts": "old" });
  expect(await reported(1)).toEqual(["touched m"]);
});

test("an imported file, mod.json, and adding, renaming and deleting a mod", async () => {
  const { write, at, reported } = await watching();
  write({ "m/util.ts": "edited" });
  expect(await reported(1)).toEqual(["m: old edited"]);
  write({ "m/mod.json": { api: 1, name: "M" } });
  expect(await reported(1)).toEqual(["m: old edited"]);
  write({ "lone.js": "lone" });
  expect(await reported(1)).toEqual(["lone: lone"]);
  renameSync(at("m"), at("né w"));
  expect(await reported(2)).toEqual(["né w: old edited", "removed m"]);
  write({ "né w/main.ts": "moved" });
  expect(await reported(1)).toEqual(["né w: moved edited"]);
  rmSync(at("lone.js"));
  expect(await reported(1)).toEqual(["removed lone"]);
});

test("a folder that does not exist yet, is removed, and is made again", async () => {
  const { folder, write, reported } = await watching({});
  write(START);
  expect(await reported(1)).toEqual(["m: old util"]);
  rmSync(folder, { recursive: true });
  await wait(700);
  write({ "n.ts": "back" });
  expect((await reported(3)).sort()).toEqual(["n: back", "removed m", "removed zz"]);
  write({ "n.ts": "again" });
  expect(await reported(1)).toEqual(["n: again"]);
});

test("a zip is reported once it has stopped growing, and again once it has gone", async () => {
  useFakeClock();
  const reports = [];
  const { write, at } = await watching(START, { poll: true, onZips: (zips) => reports.push(zips) });
  for (const part of ["P", "PK", "PK!"]) {
    write({ "a.zip": part, ".hidden.zip": part });
    vi.advanceTimersByTime(300);
  }
  expect(reports).toEqual([]);
  vi.advanceTimersByTime(1000);
  rmSync(at("a.zip"));
  vi.advanceTimersByTime(1000);
  expect(reports).toEqual([[{ name: "a.zip", stamp: expect.stringMatching(/^a\.zip 3 /) }], []]);
});

test("a user's mod replaces a shipped one for as long as it is there", async () => {
  const { write, at, reported } = await watching(START, {}, [tempFolder({ "s.ts": "shipped" })]);
  write({ "s.ts": "mine" });
  expect(await reported(1)).toEqual(["s: mine"]);
  rmSync(at("s.ts"));
  expect(await reported(1)).toEqual(["s: shipped"]);
});
