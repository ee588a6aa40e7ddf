// No command loses a file of the user's, or ships less than it was given.

import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, test } from "vitest";
import { DiskStore } from "../../../game/disk/disk-store.ts";
import { readTree, writeTree } from "../../../game/disk/files.ts";
import { isEdited } from "../../../game/store/receipts.ts";
import { readPack } from "../../../runtime/packs/read.ts";
import { CLI, cli, startCli } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { ROOT, tempFolder } from "../../support/folders.ts";
import { hunterAndLibrary } from "../../support/sample-mods.ts";
import { zipOf } from "../../support/zips.ts";

const MINE = {
  "mods/mine/mod.json": { api: 1 },
  "mods/mine/main.ts": guidance(""),
  "s.json": { format: 1, extends: "head-on" },
};
const read = (...path) => readFileSync(join(...path), "utf8");
const manyFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`mods/mine/data/${index}.txt`, ""]));

describe.concurrent("an output", { tags: "long" }, () => {
  test.for([
    ["mods/mine/main.ts", "pack mine -o mods/mine/main.ts"],
    ["s.json", "run s.json --svg s.json"],
    ["mods/mine/main.ts", "run s.json --mod mine --csv ./mods/../mods/mine/main.ts"],
    ["s.json", "compare mine --scenario s.json --html s.json"],
  ])("does not overwrite %s in: %s", async ([input, command], { expect }) => {
    const folder = tempFolder(MINE);
    const before = read(folder, input);
    const { status, stderr } = await cli(folder, ...command.split(" "));
    expect([status, stderr, read(folder, input)]).toEqual([2, expect.stringContaining("is an input"), before]);
  });

  const OUTSIDE = {
    ...MINE,
    "ext/mod.json": { api: 1, dependencies: { aiming: "*" } },
    "ext/main.ts": `import "aiming";\n${guidance("")}`,
    "ext/README.md": "Mine",
    "aiming.ts": "export const gain = 3;",
    "unused/mod.json": { api: 1 },
    "unused/main.ts": guidance(""),
    "friend.zip": zipOf({ "friend.ts": guidance("") }),
    "mods/tsconfig.json": {},
    "mods/.rocketthink/backups/1/old.txt": "kept",
  };
  test.for([
    ["fight lead ext --html ext/main.ts", "is an input"],
    ["fight lead ext --html aiming.ts", "is an input"],
    ["fight lead friend.zip --html friend.zip", "is an input"],
    ["fight lead ext --html ext/README.md", "inside the mod ext"],
    ["fight lead ext --html ext/MAIN.JS", "inside the mod ext"],
    ["run head-on --csv unused/main.ts", "inside the mod unused"],
    ["run head-on --replay mods/mine/shot.json", "part of its source"],
    ["run head-on --svg mods/lead.ts", "part of the mods folder"],
    ["compare mine --html mods/tsconfig.json", "part of the mods folder"],
    ["pack mine -o mods/.rocketthink/backups/1/old.txt", "the versions of your mods"],
    ["fight lead mine --replays new/out --html new/OUT", "Two outputs"],
    ["fight lead mine --replays out --html out/lead-vs-mine-seed-1-courtyard-won.replay", "Two outputs"],
    ["fight lead mine --replays s.json/out", "Part of the path is a file"],
    ["fight lead mine --replays out --html absent/out.html", "no such file or folder"],
    ["run head-on --svg out/", "It is a folder"],
    ["run head-on --svg ", "is empty"],
  ])("is refused, and nothing changes, in: %s", async ([command, reason], { expect }) => {
    const folder = tempFolder(OUTSIDE);
    const contents = () => [readdirSync(folder, { recursive: true }), readTree(folder)];
    const before = contents();
    const { status, stderr } = await cli(folder, ...command.split(" "));
    expect([status, stderr, contents()]).toEqual([2, expect.stringContaining(reason), before]);
  });

  test("may replace an earlier one in a mod's folder, and go into the folder of replays", async ({ expect }) => {
    const folder = tempFolder({ ...MINE, "mods/mine/shot.svg": "" });
    await cli(folder, "run", "head-on", "--svg", "mods/mine/shot.svg");
    await cli(folder, ..."fight lead mine --rounds 1 --replays a/b --html a/index.html".split(" "));
    expect(read(folder, "mods/mine/shot.svg")).toContain("<svg");
    expect([readdirSync(join(folder, "a")).sort(), readdirSync(join(folder, "a/b")).length]).toEqual([
      ["b", "index.html"],
      2,
    ]);
  });

  test.skipIf(process.platform === "win32")("is refused if a link leads it to a mod's source", async ({ expect }) => {
    const folder = tempFolder({ ...OUTSIDE, "out/other": "" });
    symlinkSync("../unused/main.ts", join(folder, "out/lead-vs-mine-seed-1-courtyard-won.replay"));
    symlinkSync("unused/new.ts", join(folder, "dangling.html"));
    for (const flags of ["--replays out", "--html dangling.html"])
      expect((await cli(folder, ...`fight lead mine ${flags}`.split(" "))).stderr).toContain("inside the mod unused");
  });

  test("does not overwrite another output", async ({ expect }) => {
    const { stderr } = await cli(tempFolder(), "run", "head-on", "--csv", "out", "--svg", "out");
    expect(stderr).toContain("Two outputs");
  });

  test.skipIf(process.platform === "win32")(
    "is written through a link, unless that leads to an input",
    async ({ expect }) => {
      const folder = tempFolder({ ...MINE, "real.svg": "" });
      symlinkSync("real.svg", join(folder, "link.svg"));
      symlinkSync("s.json", join(folder, "trap.svg"));
      const statuses = [];
      for (const output of ["link.svg", "trap.svg"])
        statuses.push((await cli(folder, "run", "s.json", "--svg", output)).status);
      expect([statuses, lstatSync(join(folder, "link.svg")).isSymbolicLink()]).toEqual([[0, 2], true]);
      expect(read(folder, "real.svg")).toContain("<svg");
    },
  );
});

describe.concurrent("a pack", { tags: "long" }, () => {
  test("holds all of a mod's 2,502 files", async ({ expect }) => {
    const folder = tempFolder({ ...MINE, ...manyFiles(2500) });
    await cli(folder, "pack", "mine", "-o", "mine.zip", "--all-files");
    expect((await readPack(readFileSync(join(folder, "mine.zip")), "mine.zip")).mods[0].files.size).toBe(2502);
  });

  test("is refused for a mod with more files than are read", async ({ expect }) => {
    const folder = tempFolder({ ...MINE, ...manyFiles(10_001) });
    const { status, stderr } = await cli(folder, "pack", "mine", "-o", "mine.zip");
    expect([status, existsSync(join(folder, "mine.zip"))]).toEqual([2, false]);
    expect(stderr).toMatch(/10,?000/);
  });
});

describe.concurrent("an export", { tags: "long" }, () => {
  test("keeps files that the user added or edited, and removes only its own", async ({ expect }) => {
    const folder = tempFolder({
      ...MINE,
      "www/.rocketthink-export.json": readFileSync(join(ROOT, "tests/samples/export-record-1.json")),
      "www/assets/old.js": "old",
      "www/index.html": "edited",
      "www/assets/my-override.css": "mine",
    });
    const { status, stderr } = await cli(folder, "export", "www");
    expect([status, stderr]).toEqual([0, expect.stringContaining("index.html.1.bak")]);
    expect([read(folder, "www/assets/my-override.css"), read(folder, "www/index.html.1.bak")]).toEqual([
      "mine",
      "edited",
    ]);
    expect(existsSync(join(folder, "www/assets/old.js"))).toBe(false);
  });

  test("that is killed half-way does not block the next", async ({ expect }) => {
    const killer = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
      let left = 3; const rename = fs.renameSync;
      fs.renameSync = (...args) => { if (left-- === 0) process.kill(process.pid, "SIGKILL"); rename(...args); };
      syncBuiltinESMExports(); await import(${JSON.stringify(pathToFileURL(CLI))});`;
    const folder = tempFolder({ ...MINE, "killer.mjs": killer });
    await startCli(folder, ["export", "www"], join(folder, "killer.mjs")).exited;
    expect(readdirSync(join(folder, "www"))).not.toContain("index.html");
    expect((await cli(folder, "export", "www")).status).toBe(0);
    expect(read(folder, "www/index.html")).toContain("<title>");
  });

  test("opens on a mod that can be fired, though a library comes first by name", async ({ expect }) => {
    const folder = tempFolder(hunterAndLibrary());
    await cli(folder, "export", "www");
    expect((await readPack(readFileSync(join(folder, "www/site.zip")), "site.zip")).mods[0].id).toBe("hunter");
  });
});

describe.concurrent("an install", { tags: "long" }, () => {
  test("that reports success has installed, when several run at once", async ({ expect }) => {
    const ids = ["a", "b", "c", "d"];
    const zips = ids.map((id) => [
      `${id}.zip`,
      zipOf({ [`${id}.ts`]: guidance(""), "common.ts": guidance("", `// ${id}`) }),
    ]);
    const folder = tempFolder(Object.fromEntries(zips));
    const results = await Promise.all(ids.map((id) => cli(folder, "install", `${id}.zip`)));
    expect(results.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
    const store = new DiskStore({ mods: join(folder, "mods") });
    expect(store.resolveIds([])).toEqual(["a", "b", "c", "common", "d"]);
    expect(isEdited(store.get("common").read(), store.get("common").receipt())).toBe(false);
  });

  test("over a shipped mod in a clone has to be forced, and remove undoes it", async ({ expect }) => {
    const clone = tempFolder({ "lead.zip": zipOf({ "lead.ts": guidance("") }) });
    for (const part of ["dist", "mods"]) writeTree(join(clone, part), readTree(join(ROOT, part)));
    writeFileSync(join(clone, "package.json"), read(ROOT, "package.json"));
    symlinkSync(join(ROOT, "node_modules"), join(clone, "node_modules"), "junction");
    const inClone = (...args) => startCli(clone, args, join(clone, "dist/node/cli.js")).exited;
    expect([await inClone("install", "lead.zip"), await inClone("install", "lead.zip", "--force")]).toEqual([2, 0]);
    expect(existsSync(join(clone, "mods/lead"))).toBe(false);
    expect(await inClone("remove", "lead")).toBe(0);
    expect(readTree(join(clone, "mods/lead"))).toEqual(readTree(join(ROOT, "mods/lead")));
  });
});

test("two sweeps fly their grid", { tags: "long" }, async ({ expect }) => {
  const folder = tempFolder({ "mods/m.ts": guidance("params: { a: { default: 0 }, b: { default: 0 } }") });
  const { stdout } = await cli(
    folder,
    ..."compare m --sweep a=1,2 --sweep b=3,4 --scenario head-on --trials 1".split(" "),
  );
  expect([...new Set(stdout.match(/a=\d\W+b=\d/g).map((label) => label.replace(/\D/g, "")))].sort()).toEqual([
    "13",
    "14",
    "23",
    "24",
  ]);
});
