import { expect, test } from "vitest";
import { RECURSIONS, recursionMod } from "../../cases/recursions.ts";
import { CLI, cli, startCli } from "../../support/cli.ts";
import { evaluate, fly, readCase } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

const faultsAt = (kind, depth) =>
  fly({ "test.js": recursionMod(RECURSIONS[kind]) }, { shots: [{ by: "shooter", params: { depth } }] }).faults;

test("450 plain calls fit", () => expect(faultsAt("plain", 450)).toEqual([]));

test.each(Object.keys(RECURSIONS))("%s recurs 50 deep, and far deeper is a stack fault on its line", (kind) => {
  expect(faultsAt(kind, 50)).toEqual([]);
  expect(faultsAt(kind, 6000)).toMatchObject([{ kind: "stack", file: "test.js", line: 2 }]);
});

test("a flood fill, a memoised Fibonacci and a quicksort of sorted items run", () => {
  expect(fly(readCase("inputs/stack/flood-fill.ts"))).toMatchObject({ said: ["100"], faults: [] });
  const fibonacci =
    "(function f(n, known) { return n < 2 ? n : (known[n] ??= f(n - 1, known) + f(n - 2, known)); })(66, [])";
  const quicksort = `(function sort([pivot, ...rest]) {
    return pivot === undefined ? [] : [...sort(rest.filter((x) => x < pivot)), pivot, ...sort(rest.filter((x) => x >= pivot))];
  })([...Array(70).keys()]).length`;
  expect([evaluate(fibonacci), evaluate(quicksort)]).toEqual([27_777_890_035_288, 70]);
});

test("an iterator chain has one verdict from run and compare, whatever Node's stack", { tags: "long" }, async () => {
  const folder = tempFolder({ "mods/chain.js": readCase("inputs/stack/iterator-chain.js") });
  const param = ["--param", "depth=6000"];
  const runs = [];
  for (const size of [400, 4000]) {
    const running = startCli(
      folder,
      ["run", "off-axis", "--mod", "chain", ...param, "--json"],
      [`--stack-size=${size}`, CLI],
    );
    await running.exited;
    runs.push(JSON.parse(running.stdout));
  }
  expect(runs[0].faults).toMatchObject([{ kind: "stack", line: 8 }]);
  expect(runs[1]).toEqual(runs[0]);
  const compared = await cli(folder, "compare", "chain", "--scenario", "off-axis", "--trials", "4", ...param);
  expect(compared.stderr).toContain("chain.js:8: stack fault");
});
