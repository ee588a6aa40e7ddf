// Each change to the mods on disk is stopped at every one of its writes in turn.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { DiskStore } from "../../../game/disk/disk-store.ts";
import { readTree } from "../../../game/disk/files.ts";
import { recordMods } from "../../../game/store/recording.ts";
import { readVersion } from "../../../game/store/versions.ts";
import { engine, guidance } from "../../support/fly.ts";
import { tempFolder, writeFiles } from "../../support/folders.ts";
import { editorOver, modOf, packOf } from "../../support/stores.ts";

const NEEDS_ROOM = ["mkdirSync", "mkdtempSync", "writeFileSync", "copyFileSync", "renameSync"];
const WRITES = [...NEEDS_ROOM, "chmodSync", "rmSync", "rmdirSync"];
const failure = (code) => Object.assign(new Error(code), { code });

/** Runs `work` with `before` called ahead of each of its writes. Returns the error, if there is one. */
async function intercepting(names, before, work) {
  const real = { ...fs };
  let depth = 0;
  for (const name of names)
    fs[name] = (...args) => {
      if (depth === 0) before(name, args);
      depth++;
      try {
        return real[name](...args);
      } finally {
        depth--;
      }
    };
  syncBuiltinESMExports();
  try {
    await work();
  } catch (error) {
    return error;
  } finally {
    for (const name of names) fs[name] = real[name];
    syncBuiltinESMExports();
  }
}

/** Every file and folder, with each file's text. The versions have tests of their own, below. */
function contentsOf(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [relative(folder, path).replaceAll("\\", "/"), entry.isFile() ? fs.readFileSync(path, "utf8") : null];
  });
  return Object.fromEntries(entries.filter(([path]) => !/^\.rocketthink($|\/versions)/.test(path)));
}

const main = guidance("params: { a: { default: 1 }, b }", 'import { b } from "./b.ts";');
const part = "export const b = { default: 1 };";
const FILES = {
  "m/mod.json": '{ "api": 1, "name": "m" }',
  "m/main.ts": main,
  "m/b.ts": part,
  "lone.ts": guidance(""),
  ".rocketthink/installed/m.json": { format: 1, pack: "p", files: {} },
};
const TWO_FILES = [
  { path: "main.ts", base: main, text: "new main" },
  { path: "b.ts", base: part, text: "new part" },
];

const open = (mods) => new DiskStore({ mods });
const sourcesIn = (mods) => editorOver(() => open(mods));

/** The mods of `FILES`, each with its first version. */
const recordedFolder = await (async () => {
  const mods = tempFolder(FILES);
  await recordMods(open(mods), ["m", "lone"]);
  const files = Object.fromEntries(readTree(mods));
  return () => tempFolder(files);
})();

/** Throws if any version is damaged or lacks a content. */
async function textsInVersions(mods) {
  const index = await open(mods).versions.open();
  expect(index.damaged()).toEqual([]);
  return index.all().flatMap((version) => [...readVersion(index, version).files.values()].map(String));
}

const CHANGES = {
  "a save of two files": (mods) => sourcesIn(mods).write("m", TWO_FILES),
  "moving a file to a new folder": (mods) =>
    sourcesIn(mods).write("m", [
      { path: "b.ts", base: part, text: null },
      { path: "lib/deep/b.ts", base: null, text: "edited" },
    ]),
  "a copy": (mods) => sourcesIn(mods).create("copy", { from: "m" }, TWO_FILES),
  "a rename": (mods) => sourcesIn(mods).rename("m", "n"),
  "a rename of a lone mod": (mods) => sourcesIn(mods).rename("lone", "alone"),
  "keeping two defaults": (mods) => open(mods).keepDefaults(engine, "m", { a: 2, b: 3 }),
  "a removal": (mods) => sourcesIn(mods).remove("m"),
  "a forced install": (mods) =>
    open(mods)
      .prepareInstall(engine, packOf("p", modOf("m")))
      .commit(true),
};

/** A killed process makes no more writes, not even those that would clean up. */
function killAt(step, work) {
  let count = 0;
  const stop = () => {
    if (count++ >= step) throw failure("KILLED");
  };
  return intercepting(WRITES, stop, work).then(() => count > step);
}

describe.each(Object.entries(CHANGES))("%s", (name, change) => {
  const options = { tags: ["a save of two files", "a copy"].includes(name) ? [] : ["long"] };

  async function outcomes() {
    const mods = recordedFolder();
    const before = contentsOf(mods);
    await change(mods);
    expect(contentsOf(mods)).not.toEqual(before);
    return [before, contentsOf(mods)];
  }

  test("changes nothing, and says why, if the disk is full at any step", options, async () => {
    const [before, after] = await outcomes();
    const mods = recordedFolder();
    for (let step = 0; ; step++) {
      let count = 0;
      const fill = () => {
        if (count++ === step) throw failure("ENOSPC");
      };
      const error = await intercepting(NEEDS_ROOM, fill, () => change(mods));
      // From here on, only the new version is left to be written.
      if (!error) break;
      expect([error.message, contentsOf(mods)]).toEqual(["The disk is full.", before]);
    }
    expect(contentsOf(mods)).toEqual(after);
  });

  test("is whole or absent, once the folder is next opened, if it is killed at any step", options, async () => {
    const [before, after] = await outcomes();
    for (let step = 0, wasKilled = true; wasKilled; step++) {
      const mods = recordedFolder();
      wasKilled = await killAt(step, () => change(mods));
      open(mods);
      expect(wasKilled ? [before, after] : [after]).toContainEqual(contentsOf(mods));
      expect(await textsInVersions(mods)).toEqual(expect.arrayContaining([main, FILES["lone.ts"]]));
    }
  });
});

test("a disk that is full for a version stops no removal, and loses nothing", async () => {
  for (let step = 0, count = 1; count >= step; step++) {
    const mods = tempFolder(FILES);
    count = 0;
    const fill = () => {
      if (count++ === step) throw failure("ENOSPC");
    };
    const error = await intercepting(NEEDS_ROOM, fill, () => open(mods).remove(["lone"], true));
    const { "lone.ts": left, ".rocketthink/displaced/1/lone.ts": displaced } = contentsOf(mods);
    expect([Boolean(error), step > 0 || !error]).toEqual([left !== undefined, true]);
    expect([left, displaced, ...(await textsInVersions(mods))]).toContain(FILES["lone.ts"]);
  }
});

test("a killed save leaves no file missing, and finishing it overwrites nothing that was typed since", async () => {
  for (let step = 0, wasKilled = true; wasKilled; step++) {
    const mods = recordedFolder();
    wasKilled = await killAt(step, () => sourcesIn(mods).write("m", TWO_FILES));
    expect(fs.readdirSync(join(mods, "m")).sort()).toEqual(["b.ts", "main.ts", "mod.json"]);
    writeFiles(mods, { "m/b.ts": "typed since" });
    const later = new Date(Date.now() + 60_000);
    fs.utimesSync(join(mods, "m/b.ts"), later, later);
    open(mods);
    expect(contentsOf(mods)["m/b.ts"]).toBe("typed since");
  }
});

test("a save that is killed while it rolls back is still whole or absent", async () => {
  for (let step = 0, count = 1; count > step - 1; step++) {
    const mods = recordedFolder();
    count = -1;
    const failThenKill = (name, [, to]) => {
      if (count >= 0 && count++ >= step) throw failure("KILLED");
      if (count >= 0 || name !== "renameSync" || !to.endsWith("b.ts")) return;
      count = 0;
      throw failure("ENOSPC");
    };
    await intercepting(WRITES, failThenKill, () => sourcesIn(mods).write("m", TWO_FILES));
    open(mods);
    const { "m/main.ts": first, "m/b.ts": second } = contentsOf(mods);
    expect([TWO_FILES.map(({ base }) => base), TWO_FILES.map(({ text }) => text)]).toContainEqual([first, second]);
  }
});

test("defaults are written through a link to a folder on another drive, and a file keeps its mode", async () => {
  const [mods, elsewhere] = [tempFolder(), tempFolder(FILES)];
  fs.symlinkSync(join(elsewhere, "m"), join(mods, "m"), "junction");
  fs.chmodSync(join(elsewhere, "m/b.ts"), 0o640);
  const { mode } = fs.statSync(join(elsewhere, "m/b.ts"));
  const keepDrivesApart = (_, [from, to]) => {
    if (from.includes(".rocketthink") !== to.includes(".rocketthink")) throw failure("EXDEV");
  };
  const error = await intercepting(["renameSync"], keepDrivesApart, () => CHANGES["keeping two defaults"](mods));
  expect([error, contentsOf(elsewhere)["m/b.ts"], fs.statSync(join(elsewhere, "m/b.ts")).mode]).toEqual([
    undefined,
    part.replace("1", "3"),
    mode,
  ]);
});
