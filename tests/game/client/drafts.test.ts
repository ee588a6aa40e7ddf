import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Drafts } from "../../../game/client/editor/drafts.ts";
import { ROOT } from "../../support/folders.ts";

/** As in a browser, the items are the storage's own properties. */
const storageOf = (items = {}) =>
  Object.setPrototypeOf(items, {
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => Object.assign(items, { [key]: value }),
    removeItem: (key) => delete items[key],
  });

test("the committed draft is restored on its own site alone, and a later format is left as it is", () => {
  const stored = JSON.parse(readFileSync(join(ROOT, "tests/samples/drafts-1.json"), "utf8"));
  const later = { "rocketthink draft later": '{ "format": 2 }' };
  const storages = { localStorage: storageOf({ ...stored, ...later }), sessionStorage: storageOf() };
  expect(new Drafts("/other/", storages).list()).toEqual([]);
  const drafts = new Drafts("/game/", storages);
  expect(drafts.list()).toMatchObject([{ mod: "wasp", path: "main.ts", base: "// saved\n", text: "// unsaved\n" }]);
  drafts.drop("wasp", "main.ts", "// unsaved\n");
  expect({ ...storages.localStorage }).toEqual(later);
});

test("a storage that is full is noticed", () => {
  const localStorage = Object.assign(storageOf(), { setItem: () => JSON.parse("full") });
  const drafts = new Drafts("/", { localStorage, sessionStorage: storageOf() });
  const before = drafts.isWorking;
  drafts.put("m", "main.ts", "", "x");
  expect([before, drafts.isWorking]).toEqual([true, false]);
});
