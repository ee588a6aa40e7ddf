import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { addProgress, readProgress } from "../../../game/disk/progress-file.ts";
import { parseScenario } from "../../../game/lab/scenarios/scenario.ts";
import { NOT_BEGUN, withUpdates } from "../../../game/store/progress.ts";
import { progressKeyOf } from "../../../game/store/progress-key.ts";
import { ROOT, tempFolder } from "../../support/folders.ts";

const FILE = ".rocketthink/progress.json";
const SAMPLE = readFileSync(join(ROOT, "tests/samples/progress-1.json"), "utf8");
const won = (medal, value, more = { best: "timeToHit" }) => ({ ...NOT_BEGUN, medal, value, ...more });

test("the committed progress file opens whole, and a new medal leaves the rest of it", () => {
  const folder = tempFolder({ [FILE]: SAMPLE });
  const { challenges } = JSON.parse(SAMPLE);
  expect(readProgress(folder)).toEqual(challenges);
  addProgress(folder, { orbit: won("bronze", 3), "first-turn": won("silver", 1) });
  expect(readProgress(folder)).toEqual({
    ...challenges,
    orbit: { medal: "bronze", value: 3, hints: 2, mod: "my-orbit" },
  });
});

test("a mods folder that is not there has no medals, and is made only for the first", () => {
  const folder = join(tempFolder(), "mods");
  expect([readProgress(folder), existsSync(folder)]).toEqual([{}, false]);
  addProgress(folder, { orbit: won("gold", 2) });
  expect(readProgress(folder).orbit.medal).toBe("gold");
});

test.each([
  ["is cut short", SAMPLE.slice(0, 80), /./],
  ["is from a later release", '{ "format": 2, "challenges": {} }', /Upgrade Rocketthink/],
  ["has an unknown medal", SAMPLE.replace("gold", "platinum"), /first-turn\.medal/],
])("a progress file that %s is reported, and never overwritten", (_, content, message) => {
  const folder = tempFolder({ [FILE]: content });
  expect(() => readProgress(folder)).toThrow(message);
  expect(() => addProgress(folder, { orbit: won("gold", 2) })).toThrow(message);
  expect(readFileSync(join(folder, FILE), "utf8")).toBe(content);
});

test("an update that would make the file too big to read is refused", () => {
  const folder = tempFolder({ [FILE]: SAMPLE });
  expect(() => addProgress(folder, { ["x".repeat(2 ** 20)]: NOT_BEGUN })).toThrow("over the limit of 1 MiB");
  expect(readFileSync(join(folder, FILE), "utf8")).toBe(SAMPLE);
});

test("the order in which updates arrive makes no difference", () => {
  const update = fc
    .tuple(fc.constantFrom(null, "bronze", "silver", "gold"), fc.nat(5), fc.nat(3))
    .map(([medal, value, hints]) => ({ ...won(medal, medal && value), hints }));
  const after = (updates) => updates.reduce((record, orbit) => withUpdates(record, { orbit }), {});
  fc.assert(
    fc.property(fc.array(update), (updates) => {
      expect(after(updates)).toEqual(after(updates.toReversed()));
    }),
    { seed: 1 },
  );
});

test("a medal whose challenge is gone replaces only a lower medal", () => {
  const stored = { gone: { ...NOT_BEGUN, medal: "silver", value: 5 } };
  const valueAfter = (medal) => withUpdates(stored, { gone: won(medal, 1, {}) }).gone.value;
  expect(["bronze", "silver", "gold"].map(valueAfter)).toEqual([5, 5, 1]);
});

test("a medal in someone's own challenge keeps the key that it was stored under, until the challenge changes", () => {
  const target = { damage: { min: 50 } };
  const challenge = { title: "T", brief: "B", medals: { bronze: target, silver: target, gold: target } };
  const keyOf = (json) => progressKeyOf({ name: "a/b", scenario: parseScenario({ format: 1, challenge, ...json }) });
  const stored = ["a/b 454d5f7db90cc9b3", "a/b aa2df9eda47099c3"];
  expect([{ extends: "duel" }, { extends: "flares", rules: { lag: 0.2 } }].map(keyOf)).toEqual(stored);
  for (const change of [{ pits: [{ x: 0, y: 0, width: 9, height: 9 }] }, { rules: { gunSpread: 1 } }, { fragLimit: 1 }])
    expect(keyOf({ extends: "duel", ...change })).not.toBe(stored[0]);
});
