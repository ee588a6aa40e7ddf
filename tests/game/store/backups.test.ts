import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTree } from "../../../game/disk/files.ts";
import { migrateRecord } from "../../../game/store/browser-format.ts";
import { BrowserStore } from "../../../game/store/browser-store.ts";
import { BufferedSlot } from "../../../game/store/buffered-slot.ts";
import { editorOver, modOf, onDisk, packed, packOf } from "../../support/stores.ts";

const textOf = (bytes) => Buffer.from(bytes).toString();
const versions = (mods, path = "main.ts") => mods.map(({ id, files }) => `${id} ${textOf(files.get(path))}`);

/** A browser's storage, which can be filled, and which several tabs can share. */
function createStorage() {
  const storage = {
    isFull: false,
    read: async () => structuredClone(storage.value),
    async update(change) {
      const next = change(structuredClone(storage.value));
      if (storage.isFull) throw new DOMException("", "QuotaExceededError");
      storage.value = structuredClone(next);
    },
  };
  return storage;
}

function openTab(storage) {
  const slot = new BufferedSlot(storage);
  return { slot, open: async () => new BrowserStore(packOf("site"), slot, await migrateRecord(await slot.read())) };
}

const STORES = {
  "on disk"() {
    const open = onDisk();
    const backups = async () =>
      [...readTree(join((await open()).path, ".rocketthink"))]
        .sort()
        .map(([path, bytes]) => `${/^backups\/\d\/(m)\/b\.ts$/.exec(path)[1]} ${bytes}`);
    return { open, backups };
  },
  "in the browser"() {
    const storage = createStorage();
    return { open: openTab(storage).open, backups: async () => versions(storage.value.backups, "b.ts") };
  },
};

describe.each(Object.entries(STORES))("the editor's store %s", (_, create) => {
  const edit = (text, discarded) => ({ path: "b.ts", base: "stored\n", text, discarded });

  test.each([
    ["keeping mine", [edit("mine", "stored\n")], "mine", ["m stored\r\n"]],
    ["taking theirs", [edit("stored\n", "mine")], "stored\n", ["m mine"]],
    ["deleting a file", [edit(null)], undefined, ["m stored\r\n"]],
    ["deleting a file that has unsaved text", [edit(null, "mine")], undefined, ["m stored\r\n", "m mine"]],
    ["an ordinary save", [edit("mine")], "mine", []],
    ["renaming a file", [edit(null), { path: "c.ts", base: null, text: "stored\n" }], undefined, []],
  ])("backs up just what %s would lose, and says so", async (_, edits, left, kept) => {
    const { open, backups } = create();
    await (await open()).save(packed("m", { "mod.json": '{ "api": 1 }', "b.ts": "stored\r\n" }));
    const sources = editorOver(open);
    const { notes } = await sources.write("m", edits);
    expect([(await sources.read("m")).files["b.ts"], await backups(), notes]).toEqual([
      left,
      kept,
      kept.map(() => expect.stringMatching(/^The old m.b\.ts is kept in/)),
    ]);
  });
});

describe("with a site's storage full", () => {
  async function filled() {
    const storage = createStorage();
    const tab = openTab(storage);
    await (await tab.open()).save(modOf("m", "first"));
    storage.isFull = true;
    return { storage, ...tab };
  }

  test("a removal promises no stored backup, and is stored only together with its backup", async () => {
    const { storage, slot, open } = await filled();
    expect(await (await open()).remove(["m"], true)).toEqual([expect.stringContaining("could not store a backup")]);
    expect([slot.hasUnstored, versions((await slot.read()).backups), versions(storage.value.mods)]).toEqual([
      true,
      ["m first"],
      ["m first"],
    ]);
    storage.isFull = false;
    await (await open()).save(modOf("other", "new"));
    expect([slot.hasUnstored, versions(storage.value.mods), versions(storage.value.backups)]).toEqual([
      false,
      ["other new"],
      ["m first"],
    ]);
  });

  test("a save that is stored late keeps what another tab saved meanwhile", async () => {
    const { storage, open } = await filled();
    await (await open()).save(modOf("m", "late"));
    storage.isFull = false;
    await (await openTab(storage).open()).save(modOf("m", "other tab"));
    await (await open()).save(modOf("m", "later"));
    expect([versions(storage.value.mods), versions(storage.value.backups)]).toEqual([["m later"], ["m other tab"]]);
  });

  test("a backup can be deleted to make room, unless the list has changed", async () => {
    const { storage, open } = await filled();
    await (await open()).remove(["m"], true);
    storage.isFull = false;
    await expect((await open()).deleteBackup(0, 2)).rejects.toThrow("Another tab has changed the backups");
    await (await open()).deleteBackup(0, 1);
    expect(storage.value).toMatchObject({ mods: [], backups: [] });
  });
});
