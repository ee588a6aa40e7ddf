import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSettings } from "../../../game/client/state/settings.ts";
import { ROOT } from "../../support/folders.ts";

test("settings of format 1 open whole", () => {
  const stored = readFileSync(join(ROOT, "tests/samples/settings-1.json"), "utf8");
  expect(parseSettings(stored)).toMatchObject(JSON.parse(stored));
});

test("a bad field falls back alone, an unknown one is kept, and nonsense gives the defaults", () => {
  expect(
    parseSettings('{ "mod": 5, "drawing": true, "later": [1], "params": { "a": 1, "b": { "x": 2 } } }'),
  ).toMatchObject({
    mod: parseSettings(null).mod,
    drawing: true,
    later: [1],
    params: { a: {}, b: { x: 2 } },
  });
  expect(parseSettings("{")).toEqual(parseSettings(null));
});
