// Versions where a site's storage is full, is shared by two tabs, or is from another release.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../support/folders.ts";
import { createSlot, editorOver, modOf, openTab, packed } from "../../support/stores.ts";

const createStorage = (mods, versions) => ({ mods: createSlot(mods), versions: createSlot(versions) });

function tabOn(storage) {
  const open = openTab(storage);
  const sources = editorOver(open);
  const texts = async (id, path = "main.ts") => {
    const { versions } = await sources.versionList(id);
    return Promise.all(versions.map(async ({ number }) => (await sources.textAt(id, number))[path]));
  };
  const save = async (id, text) => {
    await (await open()).save(modOf(id, text));
    await sources.deletedMods();
  };
  return { sources, texts, save };
}

function fill(storage, isFull) {
  for (const slot of Object.values(storage)) slot.isFull = isFull;
}

/** The browser stores Maps of bytes, which a sample has to write as pairs of texts. */
const sample = (name, mapKey) =>
  JSON.parse(readFileSync(join(ROOT, "tests/samples", name), "utf8"), (key, value) =>
    key === mapKey && Array.isArray(value) ? packed("", Object.fromEntries(value)).files : value,
  );

test("with the storage full, saves have versions until the page closes, and all are stored once there is room", async () => {
  const storage = createStorage();
  const tab = tabOn(storage);
  await tab.save("m", "first");
  fill(storage, true);
  await tab.save("m", "second");
  await tab.save("m", "third");
  expect([
    await tab.texts("m"),
    (await tab.sources.versionList("m")).problems,
    await tabOn(storage).texts("m"),
  ]).toEqual([["first", "second", "third"], [expect.stringContaining("storage is full")], ["first"]]);
  expect(await tab.sources.remove("m")).toEqual([expect.stringContaining("could not store the old m")]);
  fill(storage, false);
  await tab.save("other", "new");
  const later = tabOn(storage);
  expect([await later.sources.read("m"), await later.texts("m"), storage.mods.value.backups]).toEqual([
    null,
    ["first", "second", "third"],
    [],
  ]);
});

test("with room for the mods alone, a save is stored, and a removed mod waits to become a version", async () => {
  const storage = createStorage();
  storage.versions.isFull = true;
  const tab = tabOn(storage);
  await tab.save("m", "mine");
  expect((await tabOn(storage).sources.read("m")).files["main.ts"]).toBe("mine");
  await tab.sources.remove("m");
  const later = tabOn(storage);
  expect([await later.sources.deletedMods(), await later.texts("m")]).toEqual([["m"], ["mine"]]);
  await later.sources.restore("m", 1);
  expect((await tabOn(storage).sources.read("m")).files["main.ts"]).toBe("mine");
});

test("a save that is stored late keeps what another tab saved meanwhile", async () => {
  const storage = createStorage();
  const tab = tabOn(storage);
  await tab.save("m", "first");
  fill(storage, true);
  await tab.save("m", "late");
  fill(storage, false);
  await tabOn(storage).save("m", "other tab");
  await tab.save("m", "later");
  expect(await tabOn(storage).texts("m")).toEqual(["first", "other tab", "late", "later"]);
});

test("versions that are damaged or of a later release are left as they are, and stop no save", async () => {
  const storage = createStorage(undefined, { format: 2 });
  const tab = tabOn(storage);
  await tab.save("m", "mine");
  expect([
    storage.versions.value,
    storage.mods.value.mods.length,
    (await tab.sources.versionList("m")).problems,
  ]).toEqual([{ format: 2 }, 1, [expect.stringContaining("later Rocketthink")]]);
});

test("the backups of store 2 become named versions, once, and come back whole", async () => {
  const stored = sample("browser-mods-2.json", "files");
  const storage = createStorage(stored);
  const { sources } = tabOn(storage);
  expect([await sources.deletedMods(), storage.mods.value.backups]).toEqual([["old"], []]);
  expect((await sources.versionList("old")).versions).toMatchObject([{ name: "backup-1", isDiscarded: true }]);
  await sources.restore("old", 1);
  expect(storage.mods.value.mods).toMatchObject([...stored.mods, ...stored.backups]);
});

test("the committed versions of format 1 open", async () => {
  const { sources, texts } = tabOn(createStorage(undefined, sample("browser-versions-1.json", "contents")));
  expect([await sources.versions("wasp"), await texts("wasp", "wasp.ts")]).toEqual([
    [{ number: 1, savedAt: 1790000000000, name: "good" }],
    ["export default {};\n", "export default { tick() {} };\n"],
  ]);
});
