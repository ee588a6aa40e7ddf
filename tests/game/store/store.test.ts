// The same rules must hold over the disk and over the browser's storage, so each test runs on both.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { StaleStoreError } from "../../../game/store/store.ts";
import { digestsOf } from "../../../runtime/packs/format.ts";
import { tryLoad } from "../../../runtime/scheduler/try-load.ts";
import { engine, guidance, shipped } from "../../support/fly.ts";
import { ROOT } from "../../support/folders.ts";
import { hunter, inBrowser, library, modOf, onDisk, openTab, packed, packOf } from "../../support/stores.ts";

describe.each([
  ["on disk", onDisk],
  ["in the browser", inBrowser],
])("a store %s", (_, create) => {
  function storeOf() {
    const open = create();
    return {
      open,
      prepare: async (pack) => (await open()).prepareInstall(engine, pack),
      install: async (pack, force = false) => (await open()).prepareInstall(engine, pack).commit(force),
      remove: async (ids, force = false) => (await open()).remove(ids, force),
      save: async (mod) => (await open()).save(mod),
      async own() {
        const store = await open();
        return store.list().filter((id) => !store.isShipped(id));
      },
      main: async (id) => (await open()).find(id).source.files["main.ts"],
    };
  }

  test("installs a pack, lists and links its mods, and packs them again", async () => {
    const { open, install, prepare, own } = storeOf();
    const pack = packOf("hunter", hunter, library("1.0.0"));
    await install(pack);
    expect(await own()).toEqual(["aiming", "hunter"]);
    expect((await prepare(pack)).preview.mods.map(({ action }) => action)).toEqual(["unchanged", "unchanged"]);
    expect((await open()).pack(engine, ["hunter"]).mods.map(digestsOf)).toEqual(pack.mods.map(digestsOf));
  });

  test("keeps the first pack's mods when a second has the same name", async () => {
    const { install, own } = storeOf();
    await install(packOf("mods", modOf("a")));
    await install(packOf("mods", modOf("b")));
    expect(await own()).toEqual(["a", "b"]);
  });

  test("refuses a plan that was made before another install", async () => {
    const { install, prepare, own } = storeOf();
    const stale = await prepare(packOf("first", modOf("a")));
    await install(packOf("second", modOf("b")));
    await expect(stale.commit(false)).rejects.toThrow(StaleStoreError);
    expect(await own()).toEqual(["b"]);
  });

  test("lets neither a removal nor an upgrade break a dependant", async () => {
    const { install, remove, own } = storeOf();
    await install(packOf("hunter", hunter, library("1.0.0")));
    await expect(remove(["aiming"], true)).rejects.toThrow("would break another mod: hunter needs aiming");
    await expect(install(packOf("aiming", library("2.0.0")))).rejects.toThrow("It would break a mod");
    await remove(["aiming", "hunter"]);
    expect(await own()).toEqual([]);
  });

  test("replaces or removes what the user saved only by force, and says where it is kept", async () => {
    const { install, remove, save, main } = storeOf();
    const edit = guidance("tick() {}");
    await install(packOf("a", modOf("a")));
    await save(packed("a", { "main.ts": edit }));
    await save(modOf("mine"));
    await expect(install(packOf("a", modOf("a")))).rejects.toThrow("you have edited a");
    await expect(remove(["mine"])).rejects.toThrow("mine is your own");
    expect(await main("a")).toBe(edit);
    expect(await install(packOf("a", modOf("a")), true)).toEqual([expect.stringContaining("The old a is kept in")]);
    expect(await main("a")).toBe(guidance(""));
  });

  test("hides a shipped mod under the user's, and never removes it", async () => {
    const { install, prepare, remove, main } = storeOf();
    const pack = packOf("q", modOf("quake3"));
    expect((await prepare(pack)).preview.mods[0].detail).toBe("new, in place of the shipped one");
    await install(pack);
    expect(await main("quake3")).toBe(guidance(""));
    await remove(["quake3"]);
    expect(await main("quake3")).toBe(shipped.quake3.source.files["main.ts"]);
    await expect(remove(["quake3"], true)).rejects.toThrow("is shipped with the game");
  });

  test.each([
    [modOf("MINE"), "is already there"],
    [modOf("rocketthink"), "is reserved"],
    [modOf("../up"), "Windows forbids"],
    [packed("mine", { "../up.ts": "" }), "not a path inside the mod"],
    [packed("mine", { "/up.ts": "" }), "not a path inside the mod"],
  ])("refuses to save outside a mod of the user's: %#", async (mod, message) => {
    const { save, own } = storeOf();
    await save(modOf("mine"));
    await expect(save(mod)).rejects.toThrow(message);
    expect(await own()).toEqual(["mine"]);
  });
});

test("a browser's packs of format 1 are all still there after the first change rewrites them", async () => {
  const bytes = new Uint8Array(readFileSync(join(ROOT, "tests/samples/pack-1.zip")));
  const open = inBrowser({ format: 1, packs: [{ name: "hunter", file: "hunter.zip", bytes }] });
  const before = (await open()).find("hunter").hash;
  await (await open()).save(modOf("mine"));
  const store = await open();
  expect([store.list(), store.find("hunter").hash]).toEqual([["aiming", "hunter", "mine", "quake3"], before]);
});

test("the committed browser record of format 2 opens", async () => {
  // The browser stores a mod's files as a Map of bytes, which the sample has to write as pairs of texts.
  const stored = JSON.parse(readFileSync(join(ROOT, "tests/samples/browser-mods-2.json"), "utf8"), (key, value) =>
    key === "files" && Array.isArray(value) ? packed("", Object.fromEntries(value)).files : value,
  );
  const store = await inBrowser(stored)();
  expect([store.list(), store.get("wasp").receipt().pack]).toEqual([["mine", "quake3", "wasp"], "wasp"]);
  expect(["mine", "wasp"].map((id) => tryLoad(engine, store.find(id)).status)).toEqual(["running", "running"]);
  expect(await store.remove(["wasp"], false)).toEqual([]);
});

test("on a site, the author's later update replaces a copy that was dropped before it", async () => {
  let stored;
  const slot = { read: async () => stored, update: async (change) => (stored = change(stored)) };
  const siteWith = (version) => openTab({ mods: slot }, packOf("site", library(version)))();
  await (await siteWith("1.0.0")).prepareInstall(engine, packOf("dropped", library("1.1.0"))).commit(false);
  expect((await siteWith("1.0.0")).find("aiming").manifest.version).toBe("1.1.0");
  const updated = await siteWith("1.2.0");
  expect([updated.find("aiming").manifest.version, updated.superseded]).toEqual(["1.2.0", ["aiming"]]);
});

test("on a site, a visitor's mod keeps flying when a newer game ships one with its id", async () => {
  let stored;
  const slot = { read: async () => stored, update: async (change) => (stored = change(stored)) };
  const mine = (manifest) => ({
    id: "mine",
    isLone: false,
    files: new Map(
      Object.entries({ "mod.json": JSON.stringify({ api: 1, ...manifest }), "main.ts": "export default {};" }).map(
        ([path, text]) => [path, Buffer.from(text)],
      ),
    ),
  });
  const siteWith = (mods) => openTab({ mods: slot }, { name: "site", mods })();
  await (await siteWith([]))
    .prepareInstall(engine, { name: "dropped", mods: [mine({ version: "0.1.0" })] })
    .commit(false);
  const upgraded = await siteWith([mine({ name: "Mine", version: "1.0.0" })]);
  expect([upgraded.find("mine").manifest.version, upgraded.superseded]).toEqual(["0.1.0", []]);
});
