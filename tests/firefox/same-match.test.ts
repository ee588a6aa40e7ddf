// @module-tag long
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { hostDuel, VERSIONS } from "../support/duel.ts";
import { shipped } from "../support/fly.ts";
import { GamePage, launchBrowser } from "../support/page.ts";
import {
  ADVANCED_MODS,
  CROWD_MODS,
  HEAVY_MODS,
  MINUTE_MODS,
  NESTED,
  RUNAWAYS,
  startTrialWorker,
} from "../support/trial-worker.ts";
import { advancedMatch, besideQuake3, crowdedMatch, minuteMatch } from "../support/trials.ts";
import { launchFirefox } from "./firefox.ts";

let firefox;
let chromium;
let workers;
beforeAll(async () => {
  [firefox, chromium] = await Promise.all([launchFirefox(), launchBrowser(inject("browser"))]);
  workers = [await startTrialWorker(firefox), await startTrialWorker(chromium)];
});
afterAll(() => Promise.all([firefox?.close(), chromium?.close()]));

const asJson = (value) => JSON.parse(JSON.stringify(value));

async function expectSameEverywhere(trial, args, pick = (all) => all) {
  const [inFirefox, inChromium] = await Promise.all(workers.map((run) => run(trial.name, ...args)));
  const inNode = asJson(pick(await trial(...args)));
  expect(inNode.mods[0].ops).toBeGreaterThan(0);
  expect(asJson({ inFirefox: pick(inFirefox), inChromium: pick(inChromium) })).toEqual({
    inFirefox: inNode,
    inChromium: inNode,
  });
}

test.each([
  ["a minute's match", minuteMatch, MINUTE_MODS],
  ["a minute's match of every shipped mod", minuteMatch, Object.values(shipped)],
  ["a minute's match of the host's arithmetic", minuteMatch, HEAVY_MODS],
  ["an advanced match with splits, mines and flares", advancedMatch, ADVANCED_MODS],
  ["a crowded match", crowdedMatch, CROWD_MODS],
])("%s has the same hash and op counts in Firefox, Chromium and Node", (_name, trial, mods) =>
  expectSameEverywhere(trial, [mods]),
);

test.each([...RUNAWAYS, ...NESTED])("$file has the same ops and faults in all three", ({ mod }) =>
  expectSameEverywhere(besideQuake3, [shipped.quake3, mod], ({ result }) => result),
);

test("Firefox joins a hosted match, plays through a reload, and ends on the server's hash", async () => {
  const server = await hostDuel(["--bots", "0"]);
  const guests = [];
  for (const name of ["Ann", "Bo"]) {
    const game = Object.assign(new GamePage(), { page: await firefox.newPage() });
    await game.page.goto(server.guestUrl);
    await game.ready();
    await game.read(({ session }, name) => {
      session.on("over", ({ hash }) => (globalThis.hash ??= hash));
      session.runner.requestSeat({ type: "seat", name, as: "player" });
    }, name);
    await game.until(({ session }) => session.arena.you !== null);
    guests.push(game);
  }
  const shooter = guests.at(-1);
  await shooter.read(({ selection }) => {
    selection.select("duel");
    const [clientX, clientY] = [innerWidth / 2, innerHeight / 2];
    document.querySelector("#surface").dispatchEvent(new MouseEvent("mousedown", { clientX, clientY }));
  });
  await shooter.until(({ session }) => session.frame.rockets.length > 0);
  server.save(VERSIONS.homing);
  const [, hash] = await server.waitFor(/over, with hash (\w+)/);
  expect(await Promise.all(guests.map((game) => game.until(() => globalThis.hash)))).toEqual([hash, hash]);
  expect(server.stdout).not.toContain("disagreed");
});
