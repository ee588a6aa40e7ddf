// Oversized input is refused by a process with a small heap. `npm run bench refusals` times the same inputs.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseJsonFile } from "../../../runtime/common/json-file.ts";
import { CLI, startServer } from "../../support/cli.ts";
import { ROOT, tempFolder } from "../../support/folders.ts";
import { OVERSIZED, refuse, SMALL_HEAP } from "../../support/oversized.ts";

test.each(Object.keys(OVERSIZED))("%s is refused by its command", { tags: "long" }, async (name) => {
  const { status, output } = await refuse(name);
  const [first] = output.split("\n");
  const place = name.endsWith("-map.zip") ? "m cannot be installed: " : name;
  expect([status, first.slice(0, place.length)]).toEqual([2, place]);
  expect(first).toMatch(/too many values or lines|over the limit of \d+ bytes|" is required|not valid JSON/i);
  expect([output.split("\n").length < 30, output.length < 3000]).toEqual([true, true]);
});

test("play refuses oversized packs, and goes on serving", { tags: "long" }, async () => {
  const server = await startServer(tempFolder(), ["play", "--port", "0"], [SMALL_HEAP, CLI]);
  onTestFinished(() => server.stop());
  const post = async (route, body) =>
    (
      await fetch(`${server.url}packs/${route}`, {
        method: "POST",
        body,
        headers: { origin: new URL(server.url).origin },
      })
    ).status;
  for (const name of Object.keys(OVERSIZED).filter((name) => name.endsWith(".zip"))) {
    const zip = OVERSIZED[name]();
    for (const route of ["preview", "install"]) expect(await post(`${route}?name=a.zip`, zip)).toBe(400);
  }
  expect(await post("export", JSON.stringify({ ids: Array(1e6).fill(0), tuned: {} }))).toBe(400);
  expect((await fetch(server.url)).status).toBe(200);
});

test("a scenario with as many shots as the format allows opens when it is indented", () => {
  const crossing = JSON.parse(readFileSync(join(ROOT, "game/lab/scenarios/built-in/crossing.json"), "utf8"));
  const shots = Array.from({ length: 100_000 }, (_, index) => ({ ...crossing.shots[0], at: index / 100_000 }));
  const text = JSON.stringify({ ...crossing, shots }, null, 2);
  expect(parseJsonFile("many.json", text, (json) => json.shots.length)).toBe(100_000);
});
