// Times one hook of the two mods in tests/cases/heavy, written three ways, and then each host call with the worst
// arguments found, such as subnormal numbers, thin matrices and 1,000 walls.
import { expect, test } from "vitest";
import { bundled } from "./bundled.ts";
import { printReport } from "./report.ts";

const whole = (value) => Math.round(value).toLocaleString("en");

test("the two baselines, beside their rewrites and V8", async () => {
  const races = await (await bundled("heavy/calls.ts"))("raceBaselines");
  // The benchmark would measure very little if the samplers' flights ended at once.
  for (const [loop] of Object.values(races)) expect(loop.ops).toBeGreaterThan(300_000);
  printReport(
    "One call of the hook: in a loop, then on the host",
    ["", "Ops", "Ratio", "Microseconds", "Ratio", "V8", "Host ÷ V8"],
    Object.entries(races).map(([name, [loop, host, v8]]) => [
      name,
      `${whole(loop.ops)}, ${whole(host.ops)}`,
      (loop.ops / host.ops).toFixed(1),
      `${whole(loop.micros)}, ${whole(host.micros)}`,
      (loop.micros / host.micros).toFixed(1),
      whole(v8.micros),
      (host.micros / v8.micros).toFixed(2),
    ]),
  );
});

test("each call with its worst arguments", async () => {
  const calls = await (await bundled("heavy/calls.ts"))("timeWorstCalls");
  for (const { ops } of calls) expect(ops).toBeGreaterThan(50);
  printReport(
    "The time that an op buys",
    ["Call", "Ops", "Nanoseconds an op"],
    calls.map(({ name, ops, nanos }) => [name, whole(ops), nanos.toFixed(1)]),
  );
});
