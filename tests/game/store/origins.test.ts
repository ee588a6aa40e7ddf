import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DiskStore } from "../../../game/disk/disk-store.ts";
import { ladder } from "../../../game/lab/challenges/ladder.ts";
import { answerTo } from "../../../game/lab/challenges/medals.ts";
import { originsIn, whyNotOwn } from "../../../game/store/origins.ts";
import { engine, guidance, shipped } from "../../support/fly.ts";
import { ROOT } from "../../support/folders.ts";
import { editorOver, hunter, inBrowser, library, modOf, onDisk, packOf } from "../../support/stores.ts";

const QUAKE = shipped.quake3.source.files["main.ts"];
const answer = modOf("boast", guidance("tick({ rocket }) { rocket.turn(1); }"), { challenge: "orbit" });

function rigOver(open) {
  return {
    open,
    sources: editorOver(open),
    save: async (mod) => (await open()).save(mod),
    install: async (...mods) => (await open()).prepareInstall(engine, packOf("gift", ...mods)).commit(false),
    async verdict(id) {
      const store = await open();
      return whyNotOwn(store.find(id), originsIn(store)) ?? "own";
    },
  };
}

describe.each([
  ["on disk", onDisk],
  ["in a browser", inBrowser],
])("whose work a mod is, %s", (_, makeStore) => {
  const rig = () => rigOver(makeStore());

  test("an answer that began as a starter stays the player's through a copy and a rename", async () => {
    const { sources, verdict } = rig();
    await sources.create("ours", { answers: answerTo(ladder()[0]) }, []);
    await sources.create("copy", { from: "ours" }, []);
    await sources.rename("ours", "renamed");
    expect([await verdict("copy"), await verdict("renamed")]).toEqual(["own", "own"]);
  });

  test("an installed answer stays its author's through an edit, two copies and a rename", async () => {
    const { sources, install, save, verdict } = rig();
    await install(answer);
    await save(modOf("boast", guidance("tick({ rocket }) { rocket.coast(); }")));
    await sources.create("copy", { from: "boast" }, []);
    await sources.create("second", { from: "copy" }, []);
    await sources.rename("boast", "renamed");
    expect([await verdict("renamed"), await verdict("second")]).toEqual([
      'it came from the pack or link "gift"',
      "it began as a copy of boast",
    ]);
  });

  test("a shipped mod stays the game's through a copy, and through keeping its tuned params", async () => {
    const { open, sources, verdict } = rig();
    await sources.create("copy", { from: "quake3" }, [{ path: "main.ts", base: QUAKE, text: `${QUAKE} ` }]);
    await (await open()).keepDefaults(engine, "quake3", { blend: 0.5 });
    expect([await verdict("copy"), await verdict("quake3")]).toEqual([
      "it began as a copy of quake3",
      "it came with the game",
    ]);
  });

  test.each([
    ["a space", `${QUAKE} `],
    ["other comments", `/* rocket.turn, by me */\n${QUAKE.replace(/\/\/.*/g, "")}`],
    ["another layout", QUAKE.replaceAll('"', "'").replaceAll(";", "").replaceAll("rocket.", "rocket\r\n\t.")],
    ["other names", QUAKE.replace(/\btarget\b/g, "prey")],
    ["other numbers", QUAKE.replace("0.05", "1e-1").replace("600", "750")],
  ])("a shipped mod's code with %s is not the player's", async (_, code) => {
    const { save, verdict } = rig();
    await save(modOf("ours", code));
    expect(await verdict("ours")).toBe("it has the code of quake3, which came with the game");
  });

  test.each(['export { default } from "quake3";', 'import * as all from "quake3"; export default { ...all.default };'])(
    "%s is not the player's",
    async (code) => {
      const { save, verdict } = rig();
      await save(modOf("ours", code, { dependencies: { quake3: "*" } }));
      expect(await verdict("ours")).toBe("it is built on quake3, and that came with the game");
    },
  );

  test("someone else's library of helpers, or the player's own guidance, may be built on", async () => {
    const { install, save, verdict } = rig();
    await install(library("1.0.0"));
    await save(hunter);
    await save(modOf("ours", 'export { default } from "hunter";', { dependencies: { hunter: "*" } }));
    expect(await verdict("ours")).toBe("own");
  });
});

test("a site's mod stays its author's through keeping its tuned params, and a rename after that", async () => {
  const tunable = modOf("ace", guidance("params: { gain: { default: 1, min: 0, max: 9 } }"));
  const { open, sources, verdict } = rigOver(inBrowser(undefined, tunable));
  await (await open()).keepDefaults(engine, "ace", { gain: 2 });
  expect([(await open()).isShipped("ace"), await verdict("ace")]).toEqual([false, "it came with this site"]);
  await sources.rename("ace", "ours");
  expect(await verdict("ours")).toBe('it came from the pack or link "ace"');
});

test("a mod that takes the id of an installed mod that was deleted by hand is the player's", async () => {
  const { open, sources, install, verdict } = rigOver(onDisk());
  await install(answer, modOf("other"));
  for (const id of ["boast", "other"]) rmSync((await open()).get(id).location, { recursive: true });
  await sources.create("boast", {}, []);
  expect(await verdict("boast")).toBe("own");
  await sources.rename("boast", "other");
  expect(await verdict("other")).toBe("own");
});

test("no starter and no reference answer is taken for a shipped mod", () => {
  const store = new DiskStore({ mods: join(ROOT, "tests/solutions") });
  const origins = originsIn(store);
  const verdicts = ladder().flatMap((entry) => {
    const solution = store.find(entry.name);
    const starter = { ...solution, source: { id: entry.name, files: { "main.ts": answerTo(entry).starter } } };
    return [solution, starter].flatMap((mod) => whyNotOwn(mod, origins) ?? []);
  });
  expect([origins.shipped.length, verdicts]).toEqual([Object.keys(shipped).length, []]);
});
