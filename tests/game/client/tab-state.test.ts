import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseTabState } from "../../../game/client/state/tab-state.ts";
import { ROOT } from "../../support/folders.ts";

const stored = readFileSync(join(ROOT, "tests/samples/tab-state-1.json"), "utf8");

test("a tab's state of format 1 opens whole", () => {
  expect(parseTabState(stored, "/")).toEqual(JSON.parse(stored));
});

test("another site's state, a damaged one and none all start afresh", () => {
  expect([parseTabState(stored, "/other/"), parseTabState("{", "/"), parseTabState(null, "/")]).toEqual([{}, {}, {}]);
});
