import { describe, expect, test } from "vitest";
import { engine, guidance } from "../../support/fly.ts";
import { editorOver, hunter, inBrowser, library, modOf, onDisk, packOf } from "../../support/stores.ts";

describe.each([
  ["on disk", onDisk],
  ["in the browser", inBrowser],
])("the editor's store %s", (_, create) => {
  async function serviceWith(...mods) {
    const open = create();
    await (await open()).prepareInstall(engine, packOf("p", ...mods)).commit(false);
    const sources = editorOver(open);
    return { open, sources, filesOf: async (id) => (await sources.read(id))?.files };
  }
  const main = guidance("");

  test("writes all of a save, or none of it if any file has changed since", async () => {
    const { sources, filesOf } = await serviceWith(modOf("m"));
    const added = { path: "a/b.ts", base: null, text: "b" };
    expect(await sources.write("m", [added, { path: "main.ts", base: "stale", text: "x" }])).toEqual({
      conflicts: ["main.ts"],
      notes: [],
    });
    expect(Object.keys(await filesOf("m")).sort()).toEqual(["main.ts", "mod.json"]);
    expect(await sources.write("m", [added, { path: "main.ts", base: main, text: null }])).toMatchObject({
      conflicts: [],
    });
    expect(await filesOf("m")).toEqual({ "a/b.ts": "b", "mod.json": expect.any(String) });
  });

  test("of two saves from the same text, one is a conflict", async () => {
    const { sources, filesOf } = await serviceWith(modOf("m"));
    const results = await Promise.all(
      ["a", "b"].map((text) => sources.write("m", [{ path: "main.ts", base: main, text }])),
    );
    expect([results.map(({ conflicts }) => conflicts), (await filesOf("m"))["main.ts"]]).toEqual([
      [[], ["main.ts"]],
      "a",
    ]);
  });

  test.each([
    ["../other.ts", "not a mod's text file"],
    ["/etc/x.ts", "is not a name"],
    ["a\\..\\..\\x.ts", "Windows forbids"],
    ["C:/x.ts", "Windows forbids"],
    [".git/hooks/x.js", "not a mod's text file"],
    ["node_modules/x/index.js", "not a mod's text file"],
    ["run.sh", "not a mod's text file"],
    ["MAIN.ts", "differ only by case"],
    ["main.ts/x.ts", "is there twice"],
    ["con.ts", "reserved on Windows"],
  ])("refuses to write %s", async (path, reason) => {
    const { sources } = await serviceWith(modOf("m"));
    const edits = [{ path, base: null, text: "x" }];
    await expect(sources.write("m", edits)).rejects.toThrow(reason);
    await expect(sources.write("absent", [{ path: "main.ts", base: null, text: "" }, ...edits])).rejects.toThrow(
      reason,
    );
    await expect(sources.create("copy", { from: "m" }, edits)).rejects.toThrow(reason);
  });

  test("refuses a bad id, a taken id, too much text, and any change to a shipped mod", async () => {
    const { sources } = await serviceWith(modOf("m"));
    const edit = { path: "main.ts", base: null, text: "x" };
    await expect(sources.write("..", [edit])).rejects.toThrow("is not a name");
    await expect(sources.create("M", {}, [])).rejects.toThrow("is already there");
    await expect(sources.create("quake3", {}, [])).rejects.toThrow('There is a mod "quake3" already');
    await expect(sources.rename("m", "quake3")).rejects.toThrow('There is a mod "quake3" already');
    await expect(sources.write("m", [{ ...edit, text: "x".repeat(2 ** 20 + 1) }])).rejects.toThrow("limit of 1 MiB");
    for (const change of [
      () => sources.write("quake3", [edit]),
      () => sources.rename("quake3", "q"),
      () => sources.remove("quake3"),
    ])
      await expect(change()).rejects.toThrow("shipped with the game");
  });

  test("renames a mod with its manifest, even by case alone, but not a library that is in use", async () => {
    const named = modOf("m", main, { id: "m", name: "m", description: "m" });
    const { open, sources, filesOf } = await serviceWith(named, hunter, library("1.0.0"));
    await sources.rename("m", "M");
    expect((await open()).get("M").receipt()).toMatchObject({ pack: "p" });
    expect(await filesOf("m")).toBeUndefined();
    expect(JSON.parse((await filesOf("M"))["mod.json"])).toMatchObject({ id: "M", name: "M", description: "m" });
    await expect(sources.rename("aiming", "aim")).rejects.toThrow("since hunter would lose it");
    await expect(sources.remove("aiming")).rejects.toThrow("would break another mod");
  });

  test("a lone mod keeps to one file, and its copy is a folder with the unsaved text", async () => {
    const lone = { id: "m", isLone: true, files: new Map([["m.js", new TextEncoder().encode(main)]]) };
    const { sources, filesOf } = await serviceWith(lone);
    await expect(sources.write("m", [{ path: "b.js", base: null, text: "" }])).rejects.toThrow("is a single file");
    await sources.create("copy", { from: "m" }, [{ path: "m.js", base: main, text: "new" }]);
    await sources.rename("m", "n");
    expect([await filesOf("n"), (await filesOf("copy"))["main.js"]]).toEqual([{ "n.js": main }, "new"]);
  });
});
