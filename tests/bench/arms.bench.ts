// Our arms time launching, guidance, movement and collisions, with the op and rocket limits lifted. The others time
// the law alone, unmetered, with flat arrays and no objects. A rocket is launched for each that ends, and about half
// have a target in sight. The arms take turns for 21 rounds, and the run fails unless all steer the same to the bit.
import { expect, test } from "vitest";
import { bundled } from "./bundled.ts";
import { printReport } from "./report.ts";

const FIELDS = [0, 30].flatMap((walls) => [100, 1000, 10_000].map((rockets) => ({ rockets, walls })));

const ARMS = {
  shipped: "1. Whole tick, `quake3`",
  lean: "1a. Whole tick, the lean law",
  empty: "1b. Whole tick, an empty `tick`",
  unguided: "1c. Whole tick, no hook",
  handles: "2. quickjs-emscripten's handles",
  luaEach: "3. wasmoon, a call a rocket",
  luaBatched: "3a. wasmoon, batched",
  v8: "4. V8, unsandboxed",
};

const RATIOS = [
  ["2 ÷ 1", "handles", "shipped"],
  ["3 ÷ 1", "luaEach", "shipped"],
  ["2 ÷ 1a", "handles", "lean"],
  ["3a ÷ 1a", "luaBatched", "lean"],
  ["2 ÷ 1b", "handles", "empty"],
];

test("the Quake 3 law in every arm", async () => {
  const call = await bundled("swarm/arms.ts");
  const results = [];
  for (const field of FIELDS) results.push(await call("raceArms", field));
  // The benchmark would measure very little if the rockets' scans found no targets.
  for (const { aimed } of results) expect(aimed).toBeGreaterThan(0.4);
  const row = (label, cell) => [label, ...results.map(cell)];
  printReport(
    "Microseconds a rocket a tick, and their ratios. Every arm with the law made the same tracks.",
    [
      "",
      ...FIELDS.map(({ rockets, walls }) => `${rockets.toLocaleString("en")}, ${walls ? `${walls} walls` : "open"}`),
    ],
    [
      ...Object.entries(ARMS).map(([arm, label]) => row(label, (result) => result[arm].toFixed(2))),
      ...RATIOS.map(([label, slow, fast]) => row(label, (result) => `${(result[slow] / result[fast]).toFixed(2)} ×`)),
      row("Steps with a target in sight", ({ aimed }) => `${Math.round(aimed * 100)}%`),
    ],
  );
});
