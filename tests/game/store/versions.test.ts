// What versions do alike on disk and in a browser.

import { describe, expect, test } from "vitest";
import { compileMod, MIB } from "#runtime";
import { originOf } from "../../../game/store/origins.ts";
import { record } from "../../../game/store/recording.ts";
import { planRecording } from "../../../game/store/version-plans.ts";
import { MAX_VERSION_BYTES, MAX_VERSIONS } from "../../../game/store/versions.ts";
import { engine, guidance } from "../../support/fly.ts";
import { editorOver, inBrowser, modOf, onDisk, packed, packOf } from "../../support/stores.ts";

const saying = (word) => guidance(`launch() { console.log("${word}"); }`);
const numbersOf = (versions) => versions.map(({ number }) => number);

describe.each([
  ["on disk", onDisk],
  ["in the browser", inBrowser],
])("versions %s", (_, create) => {
  function storeOf() {
    const open = create();
    const sources = editorOver(open);
    const save = async (mod, ...rest) => (await open()).save(mod, ...rest);
    return {
      open,
      sources,
      save,
      saveAll: async (id, ...words) => {
        for (const word of words) await save(modOf(id, saying(word)));
      },
      install: async (mod) => (await open()).prepareInstall(engine, packOf("friend", mod)).commit(true),
      texts: async (id, path = "main.ts") => {
        const { versions } = await sources.versionList(id);
        return Promise.all(versions.map(async ({ number }) => (await sources.textAt(id, number))[path]));
      },
    };
  }

  test("each save is one, an unchanged save is none, and the last compiles to the loaded mod", async () => {
    const { open, sources, saveAll, texts } = storeOf();
    await saveAll("m", "one", "two", "two", "one");
    expect(await texts("m")).toEqual(["one", "two", "one"].map(saying));
    expect(await sources.versions("m")).toEqual([1, 2, 3].map((number) => ({ number, savedAt: expect.any(Number) })));
    expect(compileMod(await sources.sourceAt("m", 3)).hash).toBe((await open()).compile("m").hash);
    expect(await sources.versions("quake3")).toEqual([]);
    await expect(sources.sourceAt("m", 9)).rejects.toThrow('m has no version "9". It has 1 to 3.');
  });

  test("a copy that is made with edits begins with the unedited copy", async () => {
    const { sources, texts } = storeOf();
    const base = (await sources.read("quake3")).files["main.ts"];
    await sources.create("edited", { from: "quake3" }, [{ path: "main.ts", base, text: saying("mine") }]);
    await sources.create("plain", { from: "quake3" }, []);
    expect([await texts("edited"), await texts("plain")]).toEqual([[base, saying("mine")], [base]]);
  });

  test("restoring is a new save of the very bytes, which adds and removes files and loses nothing", async () => {
    const { open, sources, save } = storeOf();
    const files = async () =>
      Object.fromEntries([...(await open()).get("m").read().files].map(([path, bytes]) => [path, [...bytes]]));
    const first = modOf("m");
    first.files.set("a.png", Uint8Array.of(0, 255, 13, 10)).set("notes.txt", Uint8Array.of(0xff, 0xfe, 0xe9, 0, 13, 0));
    await save(first);
    const before = await files();
    await save(packed("m", { "main.ts": saying("two"), "lib/b.ts": "b" }), ["a.png", "notes.txt"]);
    const after = await files();
    expect(await sources.restore("m", 1)).toEqual(["The old m is kept in Versions, as m@2."]);
    expect(await files()).toEqual(before);
    await sources.restore("m", 2);
    expect(await files()).toEqual(after);
    await sources.restore("m", 1, "a.png");
    expect(await files()).toEqual({ ...after, "a.png": before["a.png"] });
    expect(await sources.versionList("m")).toMatchObject({
      current: 5,
      versions: [{ changes: [] }, {}, {}, {}, { changes: ["added a.png"], since: [] }],
    });
  });

  const edit = (text, discarded) => ({ path: "b.ts", base: "stored\n", text, discarded });
  const [old, unsaved] = [/^The old m.b\.ts is kept in Versions, as m@1\.$/, /^Your unsaved text is kept in .* m@2\.$/];

  test.each([
    ["keeping mine", [edit("mine", "stored\n")], ["stored\n", "mine"], [1, 2], [old]],
    ["taking theirs", [edit("stored\n", "mine")], ["stored\n", "mine"], [1], [unsaved]],
    ["deleting a file", [edit(null)], ["stored\n", undefined], [1, 2], [old]],
    ["deleting an unsaved file", [edit(null, "mine")], ["stored\n", "mine", undefined], [1, 3], [old, unsaved]],
    ["an ordinary save", [edit("mine")], ["stored\n", "mine"], [1, 2], []],
  ])("%s says where what it gave up is, and only saves are listed as saves", async (_, edits, kept, saves, said) => {
    const { sources, save, texts } = storeOf();
    await save(packed("m", { "mod.json": '{ "api": 1 }', "b.ts": "stored\r\n" }));
    const { notes } = await sources.write("m", edits);
    expect([await texts("m", "b.ts"), numbersOf(await sources.versions("m")), notes]).toEqual([
      kept,
      saves,
      said.map((pattern) => expect.stringMatching(pattern)),
    ]);
  });

  test("a name is one version's at a time, and cannot be taken for anything else", async () => {
    const { sources, saveAll } = storeOf();
    const names = async () => (await sources.versions("m")).map(({ name }) => name);
    await saveAll("m", "one", "two");
    await sources.name("m", 1, " good ");
    expect(await names()).toEqual(["good", undefined]);
    await sources.name("m", 2, "good");
    expect(await names()).toEqual([undefined, "good"]);
    for (const name of ["12", "a:b", "a/b", "a@b", "a\nb", "a".repeat(41)])
      await expect(sources.name("m", 1, name)).rejects.toThrow(/^A name can/);
    await sources.name("m", 2, "");
    expect(await names()).toEqual([undefined, undefined]);
  });

  test("a deleted mod is listed, comes back, and can be forgotten", async () => {
    const { open, sources, saveAll } = storeOf();
    await saveAll("m", "one", "two");
    await expect(sources.forget("m")).rejects.toThrow("Only a deleted mod");
    expect(await sources.remove("m")).toEqual(["The old m is kept in Versions, as m@2."]);
    expect([await sources.read("m"), await sources.deletedMods()]).toEqual([null, ["m"]]);
    await sources.restore("m", 2);
    expect([(await sources.read("m")).files["main.ts"], await sources.deletedMods()]).toEqual([saying("two"), []]);
    await sources.remove("m");
    const digests = (await (await open()).versions.open())
      .all()
      .flatMap(({ files }) => files.map(({ digest }) => digest));
    await sources.forget("m");
    const index = await (await open()).versions.open();
    expect([index.all(), digests.flatMap((digest) => index.content(digest) ?? [])]).toEqual([[], []]);
  });

  test.each([
    ["a folder", (id, word) => modOf(id, saying(word), { name: id })],
    ["a lone file", (id, word) => ({ ...packed(id, { [`${id}.ts`]: saying(word) }), isLone: true })],
  ])("they follow the rename of %s, and a deleted mod with the new id keeps its own", async (_, make) => {
    const { open, sources, save } = storeOf();
    await save(make("n", "deleted"));
    await sources.remove("n");
    for (const word of ["one", "two"]) await save(make("m", word));
    await sources.name("m", 1, "good");
    await sources.rename("m", "n");
    expect([await sources.versions("n"), await sources.deletedMods()]).toMatchObject([
      [{ number: 1, name: "good" }, { number: 2 }],
      ["n-2"],
    ]);
    expect(compileMod(await sources.sourceAt("n", 2)).hash).toBe((await open()).compile("n").hash);
    await sources.restore("n", 1);
    await sources.restore("n-2", 1);
    const filesOf = async (id) => Object.values((await sources.read(id)).files);
    expect(await filesOf("n")).toContain(saying("one"));
    expect(await filesOf("n-2")).toContain(saying("deleted"));
  });

  test("a restored version is whose it was, whatever has the id now and whatever its shape", async () => {
    const { open, sources, save, install } = storeOf();
    const origin = async (id = "m") => originOf(await open(), id);
    await save({ ...packed("m", { "m.ts": saying("mine") }), isLone: true });
    await install(modOf("m", saying("theirs")));
    await save(packed("m", { "main.ts": saying("theirs, edited") }));
    await sources.restore("m", 1);
    expect([await origin(), (await sources.read("m")).files]).toEqual([null, { "m.ts": saying("mine") }]);
    await sources.restore("m", 3);
    expect(await origin()).toContain("friend");
    await sources.rename("m", "n");
    await sources.remove("n");
    await sources.restore("n", 2);
    expect(await origin("n")).toContain("friend");
  });

  test("a copy of a shipped mod stays the game's through a rename and a restore", async () => {
    const { open, sources, save } = storeOf();
    await save((await open()).readWhole("quake3"));
    await sources.rename("quake3", "taken");
    await save(packed("taken", { "main.ts": saying("later") }));
    await sources.restore("taken", 1);
    expect(originOf(await open(), "taken")).not.toBe(null);
  });

  test("past the limit for a mod, its oldest unnamed versions go, with the contents that only they had", async () => {
    const { open, sources, saveAll } = storeOf();
    await saveAll("gone", "last");
    await sources.remove("gone");
    await saveAll("m", "named", "dropped", "dropped too");
    await sources.name("m", 1, "first");
    const [, { files }] = (await (await open()).versions.open()).of("m");
    const states = Array.from({ length: MAX_VERSIONS - 2 }, (_, at) => ({
      kind: "saved",
      mod: modOf("m", saying(at)),
    }));
    await record(await open(), states);
    await saveAll("m", "last");
    const numbers = numbersOf(await sources.versions("m"));
    expect([numbers.length, numbers.slice(0, 2), await sources.deletedMods()]).toEqual([
      MAX_VERSIONS + 1,
      [1, 4],
      ["gone"],
    ]);
    const index = await (await open()).versions.open();
    expect(files.flatMap(({ path, digest }) => (index.content(digest) ? path : []))).toEqual(["mod.json"]);
  });
});

test("past the limit in bytes, the oldest go first, but no named version and none of a mod's last two", () => {
  const saves = ["gone", "a", "a", "b", "a", "b", "a", "b", "a"];
  const versions = saves.map((id, at) => ({
    id,
    number: saves.slice(0, at + 1).filter((other) => other === id).length,
    savedAt: at,
    name: at === 1 ? "first" : undefined,
    files: [
      { path: "big.bin", digest: `big ${at}`, size: MAX_VERSION_BYTES / 2 },
      { path: "shared.bin", digest: "shared", size: MIB },
    ],
  }));
  const index = { all: () => versions, of: () => [], damaged: () => [], content() {}, digestOf: String };
  const { dropped, freed } = planRecording(index, [{ kind: "saved", mod: modOf("new") }]);
  expect([dropped, freed]).toMatchObject([[{ id: "a", number: 2 }], ["big 2"]]);
});
