// The interceptors' fuses are off, or they would leave nothing to scan for. The 300 walls add up to the same length as
// the 30. A figure against real time is from the middle run of five.
import { expect, test } from "vitest";
import { bundled } from "./bundled.ts";
import { printReport } from "./report.ts";

const call = await bundled("swarm/scale.ts");
const MINUTES = [1, 20, 40, 60];

test("growth", async () => {
  const counts = [{ rockets: 1000 }, { rockets: 10_000 }];
  const walls = [30, 300].map((count) => ({ rockets: 1000, walls: count }));
  const rows = [];
  for (const [label, ...args] of [
    ["1,000 rockets, then 10,000", counts],
    ["The same, half of them interceptors", counts, true],
    ["30 walls, then 300", walls],
  ]) {
    const [few, many] = await call("compareFields", ...args);
    expect(few).toBeGreaterThan(0);
    rows.push([label, few.toFixed(2), many.toFixed(2), (many / few).toFixed(2)]);
  }
  printReport("Microseconds a rocket a tick", ["", "Fewer", "More", "Ratio"], rows);
});

test("rulesets", async () => {
  const rows = [];
  for (const [label, ...args] of [
    ["Eight bots with the five newest mods", "compareMatches", ["cluster", "mine", "bouncer", "wire", "tracker"]],
    ...["quake3", "lead", "tracker"].map((id) => [`1,000 \`${id}\``, "compareRulesets", id]),
  ]) {
    const [classic, advanced] = await call(...args);
    expect(classic).toBeGreaterThan(0);
    rows.push([label, ...[classic, advanced, advanced / classic].map((value) => value.toFixed(2))]);
  }
  printReport("Microseconds a rocket a tick", ["", "`classic`", "`advanced`", "Ratio"], rows);
});

test("real time", async () => {
  const rows = [];
  for (const [id, rockets] of [
    ["quake3", 5000],
    ["ut2004", 750],
  ]) {
    const runs = [];
    for (let run = 0; run < 5; run++) runs.push(await call("tickTimes", id, rockets));
    const { median, p99, mean } = runs.sort((a, b) => a.p99 / a.median - b.p99 / b.median)[2];
    expect(median).toBeGreaterThan(0);
    const figures = [10 / mean, median, p99, p99 / median, runs[4].p99 / runs[4].median];
    rows.push([`${rockets.toLocaleString("en")} \`${id}\``, ...figures.map((value) => value.toFixed(2))]);
  }
  const headings = ["", "Times real time", "Median, ms", "99th percentile, ms", "Ratio", "In the worst run"];
  printReport("Ticks, in the middle run of five", headings, rows);
});

test("an hour", async () => {
  const readings = await call("memoryOverTime", "quake3", 1000, MINUTES);
  expect(readings).toHaveLength(MINUTES.length);
  printReport(
    "MiB in use, with 1,000 rockets",
    ["Simulated minute", ...MINUTES],
    ["host", "sandbox"].map((part) => [part, ...readings.map((reading) => reading[part].toFixed(2))]),
  );
});
