import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { placingAmong } from "../../../game/lab/league/placing.ts";
import { duelsIn, parseRecord, recordOfPair, textOfRecord } from "../../../game/lab/league/record.ts";
import { ROOT } from "../../support/folders.ts";
import { runLeague } from "../../support/league.ts";

const SAMPLE = join(ROOT, "tests/samples/league-1");
const [NAME] = readdirSync(join(SAMPLE, "results"));
const KEY = NAME.replace(".json", "");
const sampleRecord = () => parseRecord(JSON.parse(readFileSync(join(SAMPLE, "results", NAME), "utf8")), KEY, 2);

test("a league of format 1 opens", async () => {
  const league = await runLeague(SAMPLE, "--check");
  expect(league).toMatchObject({ status: 0, name: "Sample", ruleset: "standoff", rounds: 2, damaged: [] });
  expect(league.maps).toEqual(["canyon", "stacks"]);
  expect(league.standings.map(({ label }) => label).sort()).toEqual(["chaser", "walker"]);
});

test("a result of format 1 is read whole", () => {
  const record = sampleRecord();
  const { key, entries, seed } = record;
  expect(recordOfPair({ key, entries, seed }, duelsIn(record))).toEqual(record);
  expect(duelsIn(record).map(({ sides }) => sides.map(({ pilot }) => pilot !== undefined))).toEqual([
    [true, false],
    [false, true],
    [true, false],
    [false, true],
  ]);
});

test("a fault's text is written as it is", () => {
  const record = sampleRecord();
  record.sides[0].fault = ['a\n  "b",\n', "\\", '{ "c": [\n 1', null];
  expect(JSON.parse(textOfRecord(record))).toEqual(record);
});

test.each([
  [{ a: [1, 1], b: [1, 1] }, 1],
  [{ a: [0, 0], b: [1, 1] }, 2],
  [{ a: [0, 0], b: [0, 0] }, 3],
  // Each of the three then wins half of its duels, and a newcomer goes below those that it ties with.
  [{ a: [1, 1], b: [0, 0] }, 3],
])("with the points %j against two entries, of which a beat b, a newcomer places %i", (points, place) => {
  const standings = [
    { label: "a", winRate: 1, interval: [0.2, 1] },
    { label: "b", winRate: 0, interval: [0, 0.8] },
  ];
  expect(placingAmong(standings, (label) => points[label]).place).toBe(place);
});
