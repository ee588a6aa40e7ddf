// Makes the site of a league of 200 entries. Playing its 19,900 pairs would take half a day, so the entries are copies
// of the shipped mods, and each pair is given the record of a real pair. Making a site plays no duel.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { loadEngine } from "#runtime";
import { DiskStore } from "../../game/disk/disk-store.ts";
import { readTree, writeTree } from "../../game/disk/files.ts";
import { openLeague } from "../../game/disk/league-folder.ts";
import { SHIPPED_IDS } from "../../game/store/shipped.ts";
import { CLI, startCli } from "../support/cli.ts";
import { ROOT, tempFolder } from "../support/folders.ts";
import { resultsIn, runLeague } from "../support/league.ts";
import { launchBrowser } from "../support/page.ts";
import { serveFolder } from "../support/static-host.ts";
import { printReport } from "./report.ts";

const ENTRIES = 200;
const PRINT_PEAK =
  "data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))";

function leagueOf(ids, rounds) {
  const folder = tempFolder({ "league.json": { format: 1, name: "Two hundred", rounds } });
  for (const [index, id] of ids.entries()) {
    const files = readTree(join(ROOT, "mods", id));
    files.set("mod.json", JSON.stringify({ ...JSON.parse(files.get("mod.json")), author: `Author number ${index}` }));
    writeTree(join(folder, "entries", `${id}-${index}`), files);
  }
  return folder;
}

// The default, and the most that the limit on duels allows.
test.each([3, 12])("a league of 200, with %i rounds", async (rounds) => {
  const small = leagueOf(["veteran", "dodger", "tracker", "lead"], rounds);
  await runLeague(small);
  const real = Object.values(resultsIn(small)).map((text) => JSON.parse(text));
  const folder = leagueOf(
    Array.from({ length: ENTRIES }, (_, index) => SHIPPED_IDS[index % SHIPPED_IDS.length]),
    rounds,
  );
  const { pairs, results } = await openLeague(await loadEngine(), folder, new DiskStore({ mods: join(ROOT, "mods") }));
  results.create();
  for (const [index, { key, entries }] of pairs.entries())
    results.write({ ...real[index % real.length], key, entries: entries.map(({ id }) => id) });

  const rows = [];
  for (const name of ["Making the site", "Making it again, over the first"]) {
    const start = performance.now();
    const running = startCli(folder, ["league", "--site", "www/league"], ["--import", PRINT_PEAK, CLI]);
    expect([await running.exited, running.stdout]).toEqual([0, expect.stringContaining("19900 of 19900 pairs")]);
    const peak = Number(/peak (\d+)/.exec(running.stderr)[1]) / 1024;
    rows.push([name, `${((performance.now() - start) / 1000).toFixed(1)} s, ${peak.toFixed(0)} MiB at the peak`]);
  }

  const browser = await launchBrowser(inject("browser"));
  const page = await browser.newPage();
  const sizes = [];
  page.on("response", (response) => sizes.push(response.body().then(({ length }) => length)));
  await page.goto(`${await serveFolder(join(folder, "www"))}/league/`, { waitUntil: "networkidle" });
  expect(await page.locator(".standings tr").count()).toBe(1 + ENTRIES);
  const kB = (bytes) => `${Math.round(bytes.reduce((sum, size) => sum + size, 0) / 1000).toLocaleString("en")} kB`;
  const sizesIn = (path) => [...readTree(join(folder, path)).values()].map(({ length }) => length);
  rows.push(
    ["Loading the standings, uncompressed", kB(await Promise.all(sizes))],
    ["The whole grid's page", kB([readFileSync(join(folder, "www/league/grid.html")).length])],
    ["The site", kB(sizesIn("www"))],
    ["The results", kB(sizesIn("results"))],
  );
  printReport(`A league of ${ENTRIES} entries, with ${2 * rounds} duels a pair`, ["What", "Measured"], rows, browser);
  await browser.close();
});
