import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readTree } from "../../../game/disk/files.ts";
import { cli } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../../support/folders.ts";
import { chaser, inEntries, leagueFolder, runLeague } from "../../support/league.ts";
import { serveFolder } from "../../support/static-host.ts";

const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
const MANIFEST = '{ "api": 1 }';
const USER = { manifest: '{ "api": 1, "dependencies": { "aim": "*" } }', main: `import "aim";\n${chaser(600)}` };

test("each bad entry is refused with its reason, and the rest play", async () => {
  const folder = leagueFolder({
    "good.ts": chaser(500),
    "user/mod.json": USER.manifest,
    "user/main.ts": USER.main,
    "aim/mod.json": MANIFEST,
    "aim/main.ts": "export const gain = 3;",
    "README.md": "For the organiser",
    "syntax.ts": "export default {",
    "throws.ts": chaser(500, "throw new Error('\\u001b[2Jwiped');"),
    "spins.ts": chaser(500, "for (;;);"),
    "pilot-spins.ts": guidance("pilot: { tick() { for (;;); } }"),
    "loads-forever.ts": `for (;;);\n${chaser(500)}`,
    "escapes.ts": `import { writeFileSync } from "node:fs";\nwriteFileSync("escaped", "");\n${chaser(500)}`,
    "lonely.zip": zipOf({ "lonely/mod.json": USER.manifest, "lonely/main.ts": USER.main }),
    "helpers.ts": "export const gain = 3;",
    "two.zip": zipOf({ "mods/x.ts": chaser(500), "mods/y.ts": chaser(600) }),
    "cut.zip": zipOf({ "cut.ts": chaser(500) }).slice(0, 60),
    "bomb.zip": zipOf({
      "bomb/mod.json": MANIFEST,
      "bomb/main.ts": chaser(500),
      "bomb/README.md": " ".repeat(3 << 20),
    }),
    "large/mod.json": MANIFEST,
    "large/film.mp4": new Uint8Array(3 << 20),
    "nested/ace/mod.json": MANIFEST,
    "ace.rar": "Rar!",
    [`${"n".repeat(65)}.ts`]: chaser(500),
  });
  const outside = tempFolder({ "mod.json": MANIFEST, "main.ts": chaser(500) });
  symlinkSync(outside, join(folder, "entries/linked"), "junction");
  const { status, standings, played, refused } = await runLeague(folder);
  expect([status, played, standings.map(({ label }) => label).sort()]).toEqual([0, 2, ["good", "user"]]);
  const matching = (pattern) => expect.stringMatching(pattern);
  expect(Object.fromEntries(refused.map(({ entry, reason }) => [entry, reason]))).toEqual({
    "syntax.ts": matching(/^It does not load: syntax\.ts:1/),
    "throws.ts": matching(/^It faults in a test flight: throws\.ts:\d+: exception/),
    "spins.ts": matching(/^It faults in a test flight: .* budget fault/),
    "pilot-spins.ts": matching(/^It faults in a test flight: .* budget fault/),
    "loads-forever.ts": matching(/^It does not load: .*ops/),
    "escapes.ts": matching(/^It does not load: .*node:fs/),
    "lonely.zip": matching(/needs aim/),
    "helpers.ts": "It is a library, which cannot be fired.",
    "two.zip": matching(/^It holds x, y, and an entry is one mod/),
    "cut.zip": matching(/zip/),
    "bomb.zip": "It is over an entry's limit of 2 MiB.",
    large: "It is over an entry's limit of 2 MiB.",
    nested: matching(/^It is not a mod/),
    "ace.rar": matching(/^It is not a mod/),
    [`${"n".repeat(65)}.ts`]: "Its id is over the limit of 64 characters.",
    linked: matching(/^It is a link/),
  });
  const checked = await cli(folder, "league", "--check");
  expect([checked.status, checked.stderr.includes("\u001b")]).toEqual([1, false]);
  expect(readdirSync(folder).sort()).toEqual(["entries", "league.json", "results"]);
});

test("no runaway mod stops a league", { tags: ["long"] }, async () => {
  const runaways = Object.fromEntries(readTree(join(ROOT, "tests/cases/runaway-mods")));
  const late = guidance("tick({ world }) { while (world.time > 3.5); }");
  const folder = leagueFolder({ ...runaways, "good.ts": chaser(500), "late.ts": late });
  const { status, standings, refused, missing } = await runLeague(folder);
  expect([status, missing, standings.length + refused.length]).toEqual([0, 0, Object.keys(runaways).length + 2]);
  expect(refused.map(({ entry }) => entry)).toEqual(
    expect.arrayContaining(["spin.js", "top-level-spin.js", "recursion.js"]),
  );
  expect(standings.find(({ label }) => label === "late").fault).toMatch(/late\.ts:\d+: budget fault/);
  expect(standings.find(({ label }) => label === "good").faults).toBe(0);
});

test("an id stays with the entry that has played under it", { tags: ["long"] }, async () => {
  const folder = leagueFolder({ "sent (2).zip": zipOf({ "ace.ts": chaser(500) }), "b.ts": chaser(600) });
  await runLeague(folder);
  writeFiles(
    folder,
    inEntries({ "ace/mod.json": MANIFEST, "ace/main.ts": chaser(900), "A.zip": zipOf({ "ACE.ts": chaser(1) }) }),
  );
  const { played, refused } = await runLeague(folder);
  expect([played, refused.map(({ entry }) => entry).sort()]).toEqual([0, ["A.zip", "ace"]]);
  expect(refused[0].reason).toContain("is taken by sent (2).zip");
});

test("a site has an entry's words only as text and none of its notes, and install takes the entry's address", {
  tags: ["long"],
}, async () => {
  const markup = '</pre></title><script src="x.js"></script><img src=x onerror=alert(1)>';
  const id = "Ünï's #1 & co.php";
  const folder = leagueFolder(
    {
      [`${id}/mod.json`]: {
        api: 1,
        name: markup,
        author: markup,
        description: markup,
        copiedFrom: markup,
        license: markup,
      },
      [`${id}/main.ts`]: `// ${markup}\n${chaser(500)}`,
      [`${id}/README.md`]: `First line\n${markup}`,
      [`${id}/notes.txt`]: "my secret plan",
      "b.ts": chaser(600),
      "bad.ts": `throw new Error(${JSON.stringify(markup)});`,
    },
    { name: markup },
  );
  await runLeague(folder, "--site", "www/club");
  const site = readTree(join(folder, "www/club"));
  const pages = [...site].filter(([path]) => path.endsWith(".html") && path !== "play.html");
  expect(pages).toHaveLength(4);
  for (const [, bytes] of pages) expect(`${bytes}`).not.toMatch(/<img|x\.js"|secret/);
  expect([...site].filter(([, bytes]) => bytes.includes(folder))).toEqual([]);
  const [path, page] = pages.find(([name]) => name.includes("entry~"));
  expect(`${page}`).toContain("First line\n&#60;/pre&#62;");
  expect(
    Object.keys(unzipSync(site.get(path.replace(".html", ".zip")))).filter((name) => name.includes("notes")),
  ).toEqual([]);

  const home = tempFolder();
  const address = `${await serveFolder(join(folder, "www"))}/club/`;
  expect((await cli(home, "install", address)).stderr).toContain("give its own page");
  const { status, stderr } = await cli(home, "install", address + path);
  expect([status, stderr]).toEqual([0, ""]);
  expect(readFileSync(join(home, "mods", id, "main.ts"), "utf8")).toContain(markup);
});
