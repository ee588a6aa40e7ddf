// Whatever rewrites a user's file leaves the bytes that were not edited as they are.

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rewriteText } from "../../../game/store/rewrite-text.ts";
import { decodeText } from "../../../runtime/common/text.ts";
import { engine, guidance } from "../../support/fly.ts";
import { editorOver, inBrowser, onDisk } from "../../support/stores.ts";

// In these texts each character stands for one byte.
const bytesOf = (text) => new Uint8Array(Buffer.from(text, "latin1"));
const textOf = (bytes) => Buffer.from(bytes).toString("latin1");
const CP1251 = "\xcf\xf0\xe8\xe2\xe5\xf2";
/** The second character ends in the byte of a backslash, and Windows-1252 has no printable 0x81 or 0x90. */
const SHIFT_JIS = "\x97\x55\x95\x5c\x81\x42\x90\x69";
const UTF8_MARK = "\xef\xbb\xbf";
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le").toString("latin1");

describe.each([
  ["on disk", onDisk],
  ["in the browser", inBrowser],
])("%s", (_, create) => {
  describe.each([
    ["CP1251", (text) => text.replaceAll("@", CP1251)],
    ["Shift-JIS with CRLF", (text) => text.replaceAll("@", SHIFT_JIS).replaceAll("\n", "\r\n")],
    ["UTF-8 with CP1251 pasted in", (text) => UTF8_MARK + text.replaceAll("@", CP1251)],
    ["UTF-16 with mixed line endings", (text) => utf16(text.replaceAll("@", "Привет").replace("// ", "\r\n// "))],
  ])("a file in %s", (_, save) => {
    const main = (gain) => save(`// @\n${guidance(`params: { gain: { default: ${gain} } }`)}\n// @\n`);
    const manifest = (id, version = "2.0.0") =>
      save(`{\n  "api": 1, // @\n  "name": "${id}",\n  "version": "${version}",\n  "author": "A" // @\n}\n`);

    test("keeps its other bytes through a save, new defaults, a copy and both renames", async () => {
      const open = create();
      const files = new Map(Object.entries({ "main.ts": bytesOf(main(1)), "mod.json": bytesOf(manifest("m")) }));
      await (await open()).save({ id: "m", isLone: false, files });
      const sources = editorOver(open);
      const stored = async (id, path) => textOf((await open()).get(id).read().files.get(path));
      const edit = async (id, from, to) => {
        const base = (await sources.read(id)).files["main.ts"];
        return { path: "main.ts", base, text: base.replace(`default: ${from}`, `default: ${to}`) };
      };

      await sources.write("m", [await edit("m", 1, 2)]);
      expect(await stored("m", "main.ts")).toBe(main(2));
      await (await open()).keepDefaults(engine, "m", { gain: 3 });
      expect(await stored("m", "main.ts")).toBe(main(3));
      await sources.create("copy", { from: "m" }, [await edit("m", 3, 4)]);
      expect([await stored("copy", "main.ts"), await stored("copy", "mod.json")]).toEqual([
        main(4),
        manifest("copy", "0.1.0"),
      ]);
      await sources.rename("m", "n");
      expect(await stored("n", "mod.json")).toBe(manifest("n"));
      const { base } = await edit("n");
      await sources.write("n", [
        { path: "main.ts", base, text: null },
        { path: "other.ts", base: null, text: base },
      ]);
      expect(await stored("n", "other.ts")).toBe(main(3));
    });
  });

  test("a manifest in CP1251 can be given a Cyrillic id", async () => {
    const open = create();
    const files = { "main.ts": guidance(""), "mod.json": `{ "api": 1, "name": "m" } // ${CP1251}` };
    const encoded = new Map(Object.entries(files).map(([path, text]) => [path, bytesOf(text)]));
    await (await open()).save({ id: "m", isLone: false, files: encoded });
    await (await open()).rename("m", "оса");
    expect((await open()).find("оса").manifest.name).toBe("оса");
  });
});

test.each([
  [`a\n// ${CP1251}\n`, (text) => `${text}// оса`, 3, '"о" cannot be saved, because the file is not UTF-8'],
  [`${UTF8_MARK}a\nb // ${CP1251}\n`, (text) => text.replace("b", "c"), 2, "has bytes that are not UTF-8"],
])("an edit that the file cannot hold is refused, with its line and its cause: %#", (before, edit, line, cause) => {
  expect(() => rewriteText("main.ts", bytesOf(before), edit(decodeText(bytesOf(before))))).toThrow(
    expect.objectContaining({ file: "main.ts", line, message: expect.stringContaining(cause) }),
  );
});

test.each([
  ["a\r\nb\r\nc\r\n", "x\r\ny\r\n"],
  ["x\r\ny\nc\n", "x\r\ny\n"],
  ["a\nx\r\nb\n", "x\r\ny\n"],
  ["a\rb", "x\ry\r"],
  ["\uFEFFa", "\uFEFFx\ny\n"],
])("a file that was %j is saved as %j", (before, after) => {
  expect(Buffer.from(rewriteText("a.ts", Buffer.from(before), "x\ny\n")).toString()).toBe(after);
});

test("any bytes are saved as they were, and any edit of their lines reads back as it was typed", () => {
  const piece = fc.constantFrom("a", "b", "\n", "\r", "\r\n", "\0", "\xff", "\xc3\xa9", "\xd8", "\n\0", "\0\n");
  const start = fc.constantFrom("// \xff\n", "//\n", UTF8_MARK, "\xff\xfe", "\xfe\xff", "/\0", "\0/");
  const property = fc.property(start, fc.array(piece), fc.nat(), fc.constantFrom("", "new"), (head, rest, at, line) => {
    const before = bytesOf(head + rest.join(""));
    const lines = decodeText(before).split("\n");
    expect(textOf(rewriteText("a.ts", before, lines.join("\n")))).toBe(textOf(before));
    const edited = lines.toSpliced(at % lines.length, 0, line).join("\n");
    expect(decodeText(rewriteText("a.ts", before, edited))).toBe(edited);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
